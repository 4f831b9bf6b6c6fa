/** Why a team has failed, and how that is worked out from where its members stand. */
@NullMarked
package dev.ucc.core.fault;

import org.jspecify.annotations.NullMarked;
