package dev.ucc.core.team;

import dev.ucc.Context;
import dev.ucc.Team;
import dev.ucc.algorithm.schedule.ScratchPool;
import dev.ucc.core.collective.BusyTeams;
import dev.ucc.core.collective.CallCounts;
import dev.ucc.core.failure.FailureNews;
import dev.ucc.core.job.Devices;
import dev.ucc.core.job.JobInfo;
import dev.ucc.core.job.JobStore;
import dev.ucc.core.job.LoadedTransport;
import dev.ucc.core.message.LinkTable;
import dev.ucc.core.message.Mailboxes;
import dev.ucc.core.progress.Engine;
import dev.ucc.core.selection.Catalog;
import dev.ucc.reduce.Reducers;
import java.util.List;

/**
 * What the teams of one context share.
 *
 * @param context for {@link Team#context} alone
 * @param transports those that are enabled and available on this rank, best first
 */
public record ContextParts(
    Context context,
    Catalog catalog,
    JobInfo job,
    JobStore store,
    Engine engine,
    List<LoadedTransport> transports,
    LinkTable network,
    Mailboxes mailboxes,
    FailureNews news,
    Devices devices,
    Reducers reducers,
    ScratchPool scratch,
    CallCounts counts,
    BusyTeams busyTeams) {}
