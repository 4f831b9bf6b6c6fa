package mpi;

import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.mpi.core.BufferOffset;
import dev.ucc.mpi.core.MpiError;
import dev.ucc.mpi.core.MpiJob;
import dev.ucc.mpi.core.PostedCall;
import dev.ucc.mpi.core.Primitive;
import dev.ucc.mpi.core.TypeLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Starts and ends an MPI program, and holds the constants. Their values are Open MPI's. */
public final class MPI {

  /** Matches a message from any rank. */
  public static final int ANY_SOURCE = -1;

  /** Matches a message with any tag. */
  public static final int ANY_TAG = -1;

  /** No rank: a send to it or a receive from it completes at once. */
  public static final int PROC_NULL = -2;

  /** No value, as for the rank of a process outside a group. */
  public static final int UNDEFINED = -32766;

  /** The program has one thread. */
  public static final int THREAD_SINGLE = 0;

  /** Only the main thread calls MPI. */
  public static final int THREAD_FUNNELED = 1;

  /** One thread at a time calls MPI. */
  public static final int THREAD_SERIALIZED = 2;

  /** Threads call MPI at the same time. */
  public static final int THREAD_MULTIPLE = 3;

  /** The same communicator, or groups with the same members in the same order. */
  public static final int IDENT = 0;

  /** Two communicators with the same members in the same order. */
  public static final int CONGRUENT = 1;

  /** The same members in another order. */
  public static final int SIMILAR = 2;

  /** Different members. */
  public static final int UNEQUAL = 3;

  /** A Cartesian topology. */
  public static final int CART = 1;

  /** A graph topology. */
  public static final int GRAPH = 2;

  /** A distributed graph topology. */
  public static final int DIST_GRAPH = 3;

  /** The key of the greatest tag. */
  public static final int TAG_UB = 0;

  /** The key of the host's rank. */
  public static final int HOST = 1;

  /** The key of the rank that can do I/O. */
  public static final int IO = 2;

  /** The key of whether the ranks' clocks agree. */
  public static final int WTIME_IS_GLOBAL = 3;

  /** The key of this program's number in the job. */
  public static final int APPNUM = 4;

  /** The key of the highest error code. */
  public static final int LASTUSEDCODE = 5;

  /** The key of the number of processes that there can be. */
  public static final int UNIVERSE_SIZE = 6;

  /** No key. */
  public static final int KEYVAL_INVALID = -1;

  /** The version of the standard, before the point. */
  public static final int VERSION = 3;

  /** The version of the standard, after the point. */
  public static final int SUBVERSION = 1;

  /** The root of a collective on an intercommunicator. */
  public static final int ROOT = -4;

  /** What a program should allow for each buffered message, in bytes. */
  public static final int BSEND_OVERHEAD = 128;

  /** The length of a name that every MPI keeps. */
  public static final int MAX_OBJECT_NAME = 64;

  /** The length of an {@link Info}'s key that Open MPI keeps. */
  public static final int MAX_INFO_KEY = 36;

  /** The length of an {@link Info}'s value that Open MPI keeps. */
  public static final int MAX_INFO_VAL = 256;

  /** The length of a port's name in Open MPI. */
  public static final int MAX_PORT_NAME = 1024;

  /** The length of a representation's name in Open MPI. */
  public static final int MAX_DATAREP_STRING = 128;

  /** Row-major order. */
  public static final int ORDER_C = 0;

  /** Column-major order. */
  public static final int ORDER_FORTRAN = 1;

  /** An array divided in blocks. */
  public static final int DISTRIBUTE_BLOCK = 0;

  /** An array dealt out in turns. */
  public static final int DISTRIBUTE_CYCLIC = 1;

  /** An array that is not divided. */
  public static final int DISTRIBUTE_NONE = 2;

  /** The usual size of a block. */
  public static final int DISTRIBUTE_DFLT_DARG = -1;

  /** No error. */
  public static final int SUCCESS = 0;

  /** A bad buffer. */
  public static final int ERR_BUFFER = MpiError.ERR_BUFFER;

  /** A bad count. */
  public static final int ERR_COUNT = MpiError.ERR_COUNT;

  /** A bad datatype. */
  public static final int ERR_TYPE = MpiError.ERR_TYPE;

  /** A bad tag. */
  public static final int ERR_TAG = MpiError.ERR_TAG;

  /** A bad communicator. */
  public static final int ERR_COMM = MpiError.ERR_COMM;

  /** A bad rank. */
  public static final int ERR_RANK = MpiError.ERR_RANK;

  /** A bad request. */
  public static final int ERR_REQUEST = MpiError.ERR_REQUEST;

  /** A bad root. */
  public static final int ERR_ROOT = MpiError.ERR_ROOT;

  /** A bad group. */
  public static final int ERR_GROUP = MpiError.ERR_GROUP;

  /** A bad operator. */
  public static final int ERR_OP = MpiError.ERR_OP;

  /** A bad topology. */
  public static final int ERR_TOPOLOGY = MpiError.ERR_TOPOLOGY;

  /** Bad dimensions. */
  public static final int ERR_DIMS = MpiError.ERR_DIMS;

  /** Another bad argument. */
  public static final int ERR_ARG = MpiError.ERR_ARG;

  /** An error of unknown cause. */
  public static final int ERR_UNKNOWN = 14;

  /** A message that is longer than its receive. */
  public static final int ERR_TRUNCATE = MpiError.ERR_TRUNCATE;

  /** An error of no other class, such as a dead rank. */
  public static final int ERR_OTHER = MpiError.ERR_OTHER;

  /** An error within the library. */
  public static final int ERR_INTERN = 17;

  /** The statuses hold the errors. */
  public static final int ERR_IN_STATUS = MpiError.ERR_IN_STATUS;

  /** A request that has neither completed nor failed. */
  public static final int ERR_PENDING = 19;

  /** A bad key of an {@link Info}. */
  public static final int ERR_INFO_KEY = 31;

  /** A key that the {@link Info} lacks. */
  public static final int ERR_INFO_NOKEY = 32;

  /** A bad value of an {@link Info}. */
  public static final int ERR_INFO_VALUE = 33;

  /** A bad {@link Info}. */
  public static final int ERR_INFO = 34;

  /** A bad attribute key. */
  public static final int ERR_KEYVAL = 36;

  /** Too little memory. */
  public static final int ERR_NO_MEM = MpiError.ERR_NO_MEM;

  /** The ranks made different collective calls. */
  public static final int ERR_NOT_SAME = MpiError.ERR_NOT_SAME;

  /** An operation that is not supported. */
  public static final int ERR_UNSUPPORTED_OPERATION = 52;

  /** A process has aborted. */
  public static final int ERR_PROC_ABORTED = 74;

  /** A class of error of the calls that are absent here, for programs that only name it. */
  public static final int ERR_ACCESS = 20,
      ERR_AMODE = 21,
      ERR_ASSERT = 22,
      ERR_BAD_FILE = 23,
      ERR_BASE = 24,
      ERR_CONVERSION = 25,
      ERR_DISP = 26,
      ERR_DUP_DATAREP = 27,
      ERR_FILE_EXISTS = 28,
      ERR_FILE_IN_USE = 29,
      ERR_FILE = 30,
      ERR_IO = 35,
      ERR_LOCKTYPE = 37,
      ERR_NAME = 38,
      ERR_NO_SPACE = 41,
      ERR_NO_SUCH_FILE = 42,
      ERR_PORT = 43,
      ERR_QUOTA = 44,
      ERR_READ_ONLY = 45,
      ERR_RMA_CONFLICT = 46,
      ERR_RMA_SYNC = 47,
      ERR_SERVICE = 48,
      ERR_SIZE = 49,
      ERR_SPAWN = 50,
      ERR_UNSUPPORTED_DATAREP = 51,
      ERR_WIN = 53;

  /** The highest class of error. */
  public static final int ERR_LASTCODE = 92;

  /** No datatype. */
  public static final Datatype DATATYPE_NULL = Datatype.none();

  /** A byte, which operators take as unsigned. */
  public static final Datatype BYTE = Datatype.number(Primitive.BYTE);

  /** The bytes that {@link Comm#pack} makes. */
  public static final Datatype PACKED =
      Datatype.predefined("MPI_PACKED", TypeLayout.number(Primitive.BYTE));

  /** Java's {@code char}. */
  public static final Datatype CHAR = Datatype.number(Primitive.CHAR);

  /** Java's {@code short}. */
  public static final Datatype SHORT = Datatype.number(Primitive.SHORT);

  /** Java's {@code boolean}. */
  public static final Datatype BOOLEAN = Datatype.number(Primitive.BOOLEAN);

  /** Java's {@code int}. */
  public static final Datatype INT = Datatype.number(Primitive.INT);

  /** Java's {@code long}. */
  public static final Datatype LONG = Datatype.number(Primitive.LONG);

  /** Java's {@code float}. */
  public static final Datatype FLOAT = Datatype.number(Primitive.FLOAT);

  /** Java's {@code double}. */
  public static final Datatype DOUBLE = Datatype.number(Primitive.DOUBLE);

  /** Two floats: the real part, then the imaginary one. */
  public static final Datatype FLOAT_COMPLEX =
      Datatype.predefined(
          "MPI_FLOAT_COMPLEX", TypeLayout.number(Primitive.FLOAT, DataType.FLOAT32_COMPLEX));

  /** Two doubles: the real part, then the imaginary one. */
  public static final Datatype DOUBLE_COMPLEX =
      Datatype.predefined(
          "MPI_DOUBLE_COMPLEX", TypeLayout.number(Primitive.DOUBLE, DataType.FLOAT64_COMPLEX));

  /** An int and an int index in C's layout, for {@link #MINLOC} and {@link #MAXLOC}. */
  public static final Datatype INT2 =
      Datatype.predefined("MPI_INT2", TypeLayout.pair(Primitive.INT, DataType.INT32_INDEX));

  /** A short and an int index in C's layout, for {@link #MINLOC} and {@link #MAXLOC}. */
  public static final Datatype SHORT_INT =
      Datatype.predefined("MPI_SHORT_INT", TypeLayout.pair(Primitive.SHORT, DataType.INT16_INDEX));

  /** A long and an int index in C's layout, for {@link #MINLOC} and {@link #MAXLOC}. */
  public static final Datatype LONG_INT =
      Datatype.predefined("MPI_LONG_INT", TypeLayout.pair(Primitive.LONG, DataType.INT64_INDEX));

  /** A float and an int index in C's layout, for {@link #MINLOC} and {@link #MAXLOC}. */
  public static final Datatype FLOAT_INT =
      Datatype.predefined(
          "MPI_FLOAT_INT", TypeLayout.pair(Primitive.FLOAT, DataType.FLOAT32_INDEX));

  /** A double and an int index in C's layout, for {@link #MINLOC} and {@link #MAXLOC}. */
  public static final Datatype DOUBLE_INT =
      Datatype.predefined(
          "MPI_DOUBLE_INT", TypeLayout.pair(Primitive.DOUBLE, DataType.FLOAT64_INDEX));

  /** Views a buffer of {@link #INT2}. */
  public static final Int2 int2 = new Int2(INT2);

  /** Views a buffer of {@link #SHORT_INT}. */
  public static final ShortInt shortInt = new ShortInt(SHORT_INT);

  /** Views a buffer of {@link #LONG_INT}. */
  public static final LongInt longInt = new LongInt(LONG_INT);

  /** Views a buffer of {@link #FLOAT_INT}. */
  public static final FloatInt floatInt = new FloatInt(FLOAT_INT);

  /** Views a buffer of {@link #DOUBLE_INT}. */
  public static final DoubleInt doubleInt = new DoubleInt(DOUBLE_INT);

  /** The sum. */
  public static final Op SUM = new Op(ReduceOp.SUM);

  /** The product. */
  public static final Op PROD = new Op(ReduceOp.PROD);

  /** The minimum. */
  public static final Op MIN = new Op(ReduceOp.MIN);

  /** The maximum. */
  public static final Op MAX = new Op(ReduceOp.MAX);

  /** Logical and. */
  public static final Op LAND = new Op(ReduceOp.LAND);

  /** Logical or. */
  public static final Op LOR = new Op(ReduceOp.LOR);

  /** Logical exclusive or. */
  public static final Op LXOR = new Op(ReduceOp.LXOR);

  /** Bitwise and. */
  public static final Op BAND = new Op(ReduceOp.BAND);

  /** Bitwise or. */
  public static final Op BOR = new Op(ReduceOp.BOR);

  /** Bitwise exclusive or. */
  public static final Op BXOR = new Op(ReduceOp.BXOR);

  /** The least value of pairs, with the lowest index that has it. */
  public static final Op MINLOC = new Op(ReduceOp.MINLOC);

  /** The greatest value of pairs, with the lowest index that has it. */
  public static final Op MAXLOC = new Op(ReduceOp.MAXLOC);

  /** The group with no members. */
  public static final Group GROUP_EMPTY = Group.of(new int[0]);

  /** No request. */
  public static final Request REQUEST_NULL = new Request((PostedCall) null);

  /** What is known of how the job was started: {@code maxprocs}, after {@link #Init}. */
  public static final Info INFO_ENV = Info.empty();

  /** No hints. */
  public static final Info INFO_NULL = Info.NULL;

  /** An error ends the job. This is the default. */
  public static final Errhandler ERRORS_ARE_FATAL = Errhandler.FATAL;

  /** An error ends the job, as {@link Comm#abort} does. */
  public static final Errhandler ERRORS_ABORT = Errhandler.ABORT;

  /** An error is thrown as an {@link MPIException}. */
  public static final Errhandler ERRORS_RETURN = Errhandler.RETURN;

  /** All processes of the job. */
  public static final Intracomm COMM_WORLD = named("MPI_COMM_WORLD");

  /** This process alone. */
  public static final Intracomm COMM_SELF = named("MPI_COMM_SELF");

  private static final AtomicReference<byte @Nullable []> ATTACHED = new AtomicReference<>();

  private MPI() {}

  private static Intracomm named(String name) {
    Intracomm comm = new Intracomm();
    comm.name = name;
    return comm;
  }

  /** Joins the job, and returns the arguments as they are. */
  public static String[] Init(String[] args) throws MPIException {
    InitThread(args, THREAD_SINGLE);
    return args;
  }

  /** Joins the job, and returns the level of thread support that it provides. */
  public static int InitThread(String[] args, int required) throws MPIException {
    if (required < THREAD_SINGLE || required > THREAD_MULTIPLE) {
      throw new MPIException(
          ERR_ARG, "InitThread: the level is " + required + "; it must be one of MPI.THREAD_*");
    }
    try {
      MpiJob.init(COMM_WORLD, COMM_SELF, required);
    } catch (MpiError e) {
      throw new MPIException(e);
    }
    INFO_ENV.set("maxprocs", Integer.toString(COMM_WORLD.getSize()));
    return required;
  }

  /** Leaves the job. Every process calls this. */
  public static void Finalize() throws MPIException {
    try {
      MpiJob.finish();
    } catch (MpiError e) {
      throw new MPIException(e);
    }
  }

  /** Returns whether this process has joined the job, even if it has left since. */
  public static boolean isInitialized() throws MPIException {
    return MpiJob.isInitialized();
  }

  /** Returns whether this process has left the job. */
  public static boolean isFinalized() throws MPIException {
    return MpiJob.isFinalized();
  }

  /** Returns the level of thread support. */
  public static int queryThread() throws MPIException {
    return Raise.from(MpiJob::threadLevel);
  }

  /** Returns whether this is the thread that joined the job. */
  public static boolean isThreadMain() throws MPIException {
    return Raise.from(MpiJob::isThreadMain);
  }

  /** Returns the seconds since a fixed moment, which differs between processes. */
  public static double wtime() throws MPIException {
    return MpiJob.seconds();
  }

  /** Returns the seconds in one step of {@link #wtime}. */
  public static double wtick() throws MPIException {
    return MpiJob.TICK_SECONDS;
  }

  /** Returns this host's name. */
  public static String getProcessorName() throws MPIException {
    return Raise.from(MpiJob::hostName);
  }

  /**
   * Returns the version of the standard that Open MPI 5 gives. Some of its calls are absent here.
   */
  public static Version getVersion() {
    return new Version(VERSION, SUBVERSION);
  }

  /** Returns this library's name and version. */
  public static String getLibVersion() {
    return "UCC for Java "
        + Objects.requireNonNullElse(MPI.class.getPackage().getImplementationVersion(), "");
  }

  /** Does nothing, as in Open MPI without a profiler. */
  public static void pControl(int level, @Nullable Object obj) {}

  /** Gives the memory for buffered sends. It stays unused, as each takes its own from the heap. */
  public static void attachBuffer(byte[] buffer) throws MPIException {
    Raise.unlessRunning();
    if (buffer == null || !ATTACHED.compareAndSet(null, buffer)) {
      throw Raise.error(ERR_BUFFER, "attachBuffer: the buffer is null, or one is attached already");
    }
  }

  /** Waits until the buffered sends have left, and returns what {@link #attachBuffer} was given. */
  public static byte @Nullable [] detachBuffer() throws MPIException {
    try {
      MpiJob.awaitBuffered("detachBuffer");
    } catch (MpiError e) {
      throw new MPIException(e);
    }
    return ATTACHED.getAndSet(null);
  }

  /** Returns a direct buffer of bytes in the machine's byte order. */
  public static ByteBuffer newByteBuffer(int capacity) {
    return ByteBuffer.allocateDirect(capacity).order(ByteOrder.nativeOrder());
  }

  /** Returns a direct buffer of chars in the machine's byte order. */
  public static CharBuffer newCharBuffer(int capacity) {
    return newByteBuffer(Math.multiplyExact(capacity, Character.BYTES)).asCharBuffer();
  }

  /** Returns a direct buffer of shorts in the machine's byte order. */
  public static ShortBuffer newShortBuffer(int capacity) {
    return newByteBuffer(Math.multiplyExact(capacity, Short.BYTES)).asShortBuffer();
  }

  /** Returns a direct buffer of ints in the machine's byte order. */
  public static IntBuffer newIntBuffer(int capacity) {
    return newByteBuffer(Math.multiplyExact(capacity, Integer.BYTES)).asIntBuffer();
  }

  /** Returns a direct buffer of longs in the machine's byte order. */
  public static LongBuffer newLongBuffer(int capacity) {
    return newByteBuffer(Math.multiplyExact(capacity, Long.BYTES)).asLongBuffer();
  }

  /** Returns a direct buffer of floats in the machine's byte order. */
  public static FloatBuffer newFloatBuffer(int capacity) {
    return newByteBuffer(Math.multiplyExact(capacity, Float.BYTES)).asFloatBuffer();
  }

  /** Returns a direct buffer of doubles in the machine's byte order. */
  public static DoubleBuffer newDoubleBuffer(int capacity) {
    return newByteBuffer(Math.multiplyExact(capacity, Double.BYTES)).asDoubleBuffer();
  }

  /** Views an array from an element on. */
  public static ByteBuffer slice(byte[] buf, int offset) {
    return slice(ByteBuffer.wrap(buf).order(ByteOrder.nativeOrder()), offset);
  }

  /**
   * Views a buffer in its byte order from an element to its capacity, and leaves its position and
   * limit there.
   */
  public static ByteBuffer slice(ByteBuffer buf, int offset) {
    return BufferOffset.sliced(
        buf.clear().position(offset).slice().order(buf.order()), buf, offset);
  }

  /** Views an array from an element on. */
  public static CharBuffer slice(char[] buf, int offset) {
    return slice(CharBuffer.wrap(buf), offset);
  }

  /** Views a buffer from an element to its capacity, and leaves its position and limit there. */
  public static CharBuffer slice(CharBuffer buf, int offset) {
    return BufferOffset.sliced(buf.clear().position(offset).slice(), buf, offset);
  }

  /** Views an array from an element on. */
  public static ShortBuffer slice(short[] buf, int offset) {
    return slice(ShortBuffer.wrap(buf), offset);
  }

  /** Views a buffer from an element to its capacity, and leaves its position and limit there. */
  public static ShortBuffer slice(ShortBuffer buf, int offset) {
    return BufferOffset.sliced(buf.clear().position(offset).slice(), buf, offset);
  }

  /** Views an array from an element on. */
  public static IntBuffer slice(int[] buf, int offset) {
    return slice(IntBuffer.wrap(buf), offset);
  }

  /** Views a buffer from an element to its capacity, and leaves its position and limit there. */
  public static IntBuffer slice(IntBuffer buf, int offset) {
    return BufferOffset.sliced(buf.clear().position(offset).slice(), buf, offset);
  }

  /** Views an array from an element on. */
  public static LongBuffer slice(long[] buf, int offset) {
    return slice(LongBuffer.wrap(buf), offset);
  }

  /** Views a buffer from an element to its capacity, and leaves its position and limit there. */
  public static LongBuffer slice(LongBuffer buf, int offset) {
    return BufferOffset.sliced(buf.clear().position(offset).slice(), buf, offset);
  }

  /** Views an array from an element on. */
  public static FloatBuffer slice(float[] buf, int offset) {
    return slice(FloatBuffer.wrap(buf), offset);
  }

  /** Views a buffer from an element to its capacity, and leaves its position and limit there. */
  public static FloatBuffer slice(FloatBuffer buf, int offset) {
    return BufferOffset.sliced(buf.clear().position(offset).slice(), buf, offset);
  }

  /** Views an array from an element on. */
  public static DoubleBuffer slice(double[] buf, int offset) {
    return slice(DoubleBuffer.wrap(buf), offset);
  }

  /** Views a buffer from an element to its capacity, and leaves its position and limit there. */
  public static DoubleBuffer slice(DoubleBuffer buf, int offset) {
    return BufferOffset.sliced(buf.clear().position(offset).slice(), buf, offset);
  }
}
