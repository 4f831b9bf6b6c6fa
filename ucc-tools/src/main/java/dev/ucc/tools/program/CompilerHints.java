package dev.ucc.tools.program;

import java.util.ArrayList;
import java.util.List;

/** Options that bring the library to full speed sooner. They name none of a user's code. */
final class CompilerHints {
  /**
   * Left to itself, the JIT copies each of these into several callers, and compiles them all again
   * at each new kind of call. That takes longer than the calls between them will ever cost.
   */
  static final List<String> KEPT_APART =
      List.of(
          "dev.ucc.algorithm.Schedule::add",
          "dev.ucc.algorithm.ScheduleTask::perform",
          "dev.ucc.algorithm.ScheduleTask::plan",
          "dev.ucc.algorithm.ScheduleTask::progress",
          "dev.ucc.core.CallQueue::step",
          "dev.ucc.core.CoreTeam::submit",
          "dev.ucc.core.Rounds::driveCarriers",
          "dev.ucc.core.Rounds::isPending",
          "dev.ucc.core.Rounds::round",
          "dev.ucc.core.Rounds::takeNews",
          "dev.ucc.core.Rounds::watch",
          "dev.ucc.core.TeamMessenger::progress",
          "dev.ucc.core.call.Arguments::take",
          "dev.ucc.core.link.Connection::flush",
          "dev.ucc.core.link.Connection::read",
          "dev.ucc.core.link.FrameHeader::get",
          "dev.ucc.core.link.FrameHeader::set",
          "dev.ucc.core.link.FrameReader::read",
          "dev.ucc.core.link.FrameWriter::flush",
          "dev.ucc.core.link.Network::progress",
          "dev.ucc.core.link.Stream::drain",
          "dev.ucc.core.link.Stream::receive",
          "dev.ucc.core.link.Stream::send",
          "dev.ucc.core.link.Stream::store",
          "dev.ucc.core.progress.Engine::drive",
          "dev.ucc.core.progress.Engine::enter",
          "dev.ucc.core.progress.Engine::exit",
          "dev.ucc.core.progress.Operation::await",
          "dev.ucc.reduce.DirectCombination::arrayFirst",
          "dev.ucc.reduce.Segments::copy",
          "dev.ucc.tl.shm.Fold::run",
          "dev.ucc.tl.shm.Memory::*",
          "dev.ucc.tl.shm.SteppedTask::progress",
          "dev.ucc.tl.tcp.Connection::copy",
          "dev.ucc.tl.tcp.Libc::call",
          "dev.ucc.tl.tcp.TcpLink::read",
          "dev.ucc.tl.tcp.TcpLink::write");

  private CompilerHints() {}

  static List<String> options() {
    List<String> options = new ArrayList<>();
    options.add("-XX:CompileCommand=quiet");
    // A few thousand calls in profiling code are a long time when each is a round trip.
    options.add("-XX:CompileCommand=CompileThresholdScaling,dev.ucc.*::*,0.3");
    // Vector code is slow until it is compiled, so have that happen early. The later option wins.
    options.add("-XX:CompileCommand=CompileThresholdScaling,*VectorKernels::*,0.02");
    options.add("-XX:CompileCommand=dontinline,*VectorKernels::*");
    for (String method : KEPT_APART) {
      options.add("-XX:CompileCommand=dontinline,".concat(method));
    }
    return options;
  }
}
