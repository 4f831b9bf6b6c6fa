/**
 * The one layer of tagged messages, which serves users' messages and the shared algorithms.
 *
 * <p>{@link dev.ucc.core.message.TeamMessages} checks and starts a user's messages. A {@link
 * dev.ucc.core.message.Channel} holds the protocol: credit and rendezvous. {@link
 * dev.ucc.core.message.MessageMatcher} pairs messages with receives. A {@link
 * dev.ucc.core.message.FramedLink} turns a transport's byte stream into frames. Everything here
 * needs the progress lock.
 */
@NullMarked
package dev.ucc.core.message;

import org.jspecify.annotations.NullMarked;
