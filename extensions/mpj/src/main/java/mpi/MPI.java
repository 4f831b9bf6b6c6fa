package mpi;

import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.mpi.core.MpiError;
import dev.ucc.mpi.core.MpiJob;
import dev.ucc.mpi.core.ObjectMessages;
import dev.ucc.mpi.core.Primitive;
import dev.ucc.mpi.core.TypeLayout;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Starts and ends an MPI program, and holds the constants. */
public class MPI {
  /** No rank, index, count or colour. */
  public static final int UNDEFINED = Values.UNDEFINED;

  /** Matches a message from any rank. */
  public static final int ANY_SOURCE = Values.ANY;

  /** Matches a message with any tag. */
  public static final int ANY_TAG = Values.ANY;

  /**
   * No rank: a send or a receive completes at once. It is what MPJ Express's shifts give at an
   * edge.
   */
  public static final int PROC_NULL = Values.PROC_NULL;

  /** The same communicator, or groups with the same members in the same order. */
  public static final int IDENT = 0;

  /** Two communicators with the same members in the same order. */
  public static final int CONGRUENT = 3;

  /** The same members in another order. */
  public static final int SIMILAR = 1;

  /** Different members. */
  public static final int UNEQUAL = 2;

  /** A graph topology. */
  public static final int GRAPH = 1;

  /** A Cartesian topology. */
  public static final int CART = 2;

  /** The program has one thread. */
  public static final int THREAD_SINGLE = 1;

  /** Only the main thread calls MPI. */
  public static final int THREAD_FUNNELED = 2;

  /** One thread at a time calls MPI. */
  public static final int THREAD_SERIALIZED = 3;

  /** Threads call MPI at the same time. */
  public static final int THREAD_MULTIPLE = 4;

  /** What to allow for each buffered message. */
  public static final int BSEND_OVERHEAD = 0;

  /** What to allow for each message sent. */
  public static final int SEND_OVERHEAD = 0;

  /** What to allow for each message received. */
  public static final int RECV_OVERHEAD = 0;

  /** The key of the greatest tag. */
  public static final int TAG_UB = 0;

  /** The key of the host's rank. */
  public static final int HOST = 1;

  /** The key of the rank that can do I/O. */
  public static final int IO = 2;

  /** The processors that this process may use. */
  public static final int NUM_OF_PROCESSORS = Runtime.getRuntime().availableProcessors();

  /** No datatype. */
  public static final Datatype NULL = Datatype.predefined("NULL", 0, TypeLayout.NONE);

  /** Java's {@code byte}, with its sign. */
  public static final Datatype BYTE =
      Datatype.predefined("BYTE", 1, TypeLayout.number(Primitive.BYTE, DataType.INT8));

  /** Java's {@code char}. */
  public static final Datatype CHAR =
      Datatype.predefined("CHAR", 2, TypeLayout.number(Primitive.CHAR));

  /** Java's {@code short}. */
  public static final Datatype SHORT =
      Datatype.predefined("SHORT", 3, TypeLayout.number(Primitive.SHORT));

  /** Java's {@code boolean}. */
  public static final Datatype BOOLEAN =
      Datatype.predefined("BOOLEAN", 4, TypeLayout.number(Primitive.BOOLEAN));

  /** Java's {@code int}. */
  public static final Datatype INT =
      Datatype.predefined("INT", 5, TypeLayout.number(Primitive.INT));

  /** Java's {@code long}. */
  public static final Datatype LONG =
      Datatype.predefined("LONG", 6, TypeLayout.number(Primitive.LONG));

  /** Java's {@code float}. */
  public static final Datatype FLOAT =
      Datatype.predefined("FLOAT", 7, TypeLayout.number(Primitive.FLOAT));

  /** Java's {@code double}. */
  public static final Datatype DOUBLE =
      Datatype.predefined("DOUBLE", 8, TypeLayout.number(Primitive.DOUBLE));

  /** The bytes that {@link Comm#Pack} makes. */
  public static final Datatype PACKED =
      Datatype.predefined("PACKED", 9, TypeLayout.number(Primitive.BYTE));

  /** A serialisable object, or null. */
  public static final Datatype OBJECT =
      Datatype.predefined("OBJECT", 12, TypeLayout.number(Primitive.OBJECT));

  /** Marks a struct's lower bound. */
  public static final Datatype LB = Datatype.predefined("LB", -1, TypeLayout.NONE);

  /** Marks a struct's upper bound. */
  public static final Datatype UB = Datatype.predefined("UB", -1, TypeLayout.NONE);

  /** Two shorts: a value and its index, for {@link #MAXLOC} and {@link #MINLOC}. */
  public static final Datatype SHORT2 = Datatype.pair(SHORT);

  /** Two ints: a value and its index, for {@link #MAXLOC} and {@link #MINLOC}. */
  public static final Datatype INT2 = Datatype.pair(INT);

  /** Two longs: a value and its index, for {@link #MAXLOC} and {@link #MINLOC}. */
  public static final Datatype LONG2 = Datatype.pair(LONG);

  /** Two floats: a value and its index, for {@link #MAXLOC} and {@link #MINLOC}. */
  public static final Datatype FLOAT2 = Datatype.pair(FLOAT);

  /** Two doubles: a value and its index, for {@link #MAXLOC} and {@link #MINLOC}. */
  public static final Datatype DOUBLE2 = Datatype.pair(DOUBLE);

  /** The maximum. */
  public static final Op MAX = new Op(ReduceOp.MAX, 1);

  /** The minimum. */
  public static final Op MIN = new Op(ReduceOp.MIN, 2);

  /** The sum. */
  public static final Op SUM = new Op(ReduceOp.SUM, 3);

  /** The product. */
  public static final Op PROD = new Op(ReduceOp.PROD, 4);

  /** Logical and. */
  public static final Op LAND = new Op(ReduceOp.LAND, 5);

  /** Bitwise and. */
  public static final Op BAND = new Op(ReduceOp.BAND, 6);

  /** Logical or. */
  public static final Op LOR = new Op(ReduceOp.LOR, 7);

  /** Bitwise or. */
  public static final Op BOR = new Op(ReduceOp.BOR, 8);

  /** Logical exclusive or. */
  public static final Op LXOR = new Op(ReduceOp.LXOR, 9);

  /** Bitwise exclusive or. */
  public static final Op BXOR = new Op(ReduceOp.BXOR, 10);

  /** The greatest value of pairs, with the lowest index that has it. */
  public static final Op MAXLOC = new Op(new Location(1), true, 11);

  /** The least value of pairs, with the lowest index that has it. */
  public static final Op MINLOC = new Op(new Location(-1), true, 12);

  /** All processes of the job. */
  public static final Intracomm COMM_WORLD = new Intracomm();

  /** This process alone. */
  public static final Comm COMM_SELF = new Intracomm();

  /** No communicator. */
  public static final Comm COMM_NULL = new Intracomm();

  /** The group with no members. */
  public static final Group GROUP_EMPTY = new Group(new int[0]);

  /** No group. */
  public static final Group GROUP_NULL = new Group(new int[0]);

  /** No request. */
  public static final Request REQUEST_NULL = new Request(null, null, null);

  /** The status of no message. */
  public static final Status EMPTY_STATUS = new Status();

  /** An error is thrown, and ends the job unless it is caught. */
  public static final Errhandler ERRORS_ARE_FATAL = new Errhandler();

  /** The same. */
  public static final Errhandler ERRORS_RETURN = new Errhandler();

  /**
   * What {@code mpjrun.sh} puts before a program's own arguments: its rank, the size and a device.
   */
  private static final int LAUNCHERS_ARGUMENTS = 3;

  private static volatile @Nullable ObjectMessages objectMessages;
  private static volatile Errhandler handler = ERRORS_ARE_FATAL;

  /** Programs may extend this class, to name its constants without a prefix. */
  public MPI() {}

  /** Joins the job, and returns the program's own arguments. */
  public static String[] Init(String[] args) {
    try {
      MpiJob.init(COMM_WORLD, COMM_SELF, THREAD_MULTIPLE);
      objectMessages = new ObjectMessages();
    } catch (MpiError e) {
      throw MPIException.of(e);
    }
    boolean prefixed =
        args != null && args.length >= LAUNCHERS_ARGUMENTS && "smpdev".equals(args[2]);
    return prefixed ? Arrays.copyOfRange(args, LAUNCHERS_ARGUMENTS, args.length) : args;
  }

  /** As {@link #Init}. Any thread may call MPI at any time, whatever is asked for. */
  public static String[] initThread(int required, int provided, String[] args) {
    return Init(args);
  }

  static ObjectMessages objectMessages() {
    return Objects.requireNonNull(objectMessages);
  }

  /** Leaves the job. Every process calls this. */
  public static void Finalize() {
    try {
      MpiJob.finish();
    } catch (MpiError e) {
      throw MPIException.of(e);
    }
  }

  /** Returns whether this process has joined the job. */
  public static boolean Initialized() {
    return MpiJob.isInitialized();
  }

  /** Returns {@link #THREAD_MULTIPLE}. */
  public static int queryThread() {
    return MPIException.from(MpiJob::threadLevel);
  }

  /** Returns whether this is the thread that joined the job. */
  public static boolean isMainThread() {
    return MPIException.from(MpiJob::isThreadMain);
  }

  /** Returns this host's name. */
  public static String Get_processor_name() {
    return MPIException.from(MpiJob::hostName);
  }

  /** Returns the seconds since a fixed moment, which differs between processes. */
  public static double Wtime() {
    return MpiJob.seconds();
  }

  /** Returns the seconds in one step of {@link #Wtime}. */
  public static double Wtick() {
    return MpiJob.TICK_SECONDS;
  }

  /** Does nothing: each buffered send takes its own memory from the heap. */
  public static void Buffer_attach(ByteBuffer buffer) {}

  /** The same, in the form of mpiJava 1.2. */
  public static void Buffer_attach(byte[] buffer) {}

  /** Waits until the buffered sends have left. */
  public static void Buffer_detach() {
    MPIException.run(() -> MpiJob.awaitBuffered("Buffer_detach"));
  }

  /** Keeps a handler for {@link #Errorhandler_get}. */
  public static void Errorhandler_set(Errhandler errhandler) {
    handler = errhandler;
  }

  /** Returns the handler. */
  public static Errhandler Errorhandler_get() {
    return handler;
  }
}
