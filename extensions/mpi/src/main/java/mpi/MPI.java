package mpi;

import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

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

  /** A graph topology, which cannot be made here. */
  public static final int GRAPH = 2;

  /** A distributed graph topology, which cannot be made here. */
  public static final int DIST_GRAPH = 3;

  /** No error. */
  public static final int SUCCESS = 0;

  /** A bad buffer. */
  public static final int ERR_BUFFER = 1;

  /** A bad count. */
  public static final int ERR_COUNT = 2;

  /** A bad datatype. */
  public static final int ERR_TYPE = 3;

  /** A bad tag. */
  public static final int ERR_TAG = 4;

  /** A bad communicator. */
  public static final int ERR_COMM = 5;

  /** A bad rank. */
  public static final int ERR_RANK = 6;

  /** A bad request. */
  public static final int ERR_REQUEST = 7;

  /** A bad root. */
  public static final int ERR_ROOT = 8;

  /** A bad group. */
  public static final int ERR_GROUP = 9;

  /** A bad operator. */
  public static final int ERR_OP = 10;

  /** A bad topology. */
  public static final int ERR_TOPOLOGY = 11;

  /** Bad dimensions. */
  public static final int ERR_DIMS = 12;

  /** Another bad argument. */
  public static final int ERR_ARG = 13;

  /** An error of unknown cause. */
  public static final int ERR_UNKNOWN = 14;

  /** A message that is longer than its receive. */
  public static final int ERR_TRUNCATE = 15;

  /** An error of no other class, such as a dead rank. */
  public static final int ERR_OTHER = 16;

  /** An error within the library. */
  public static final int ERR_INTERN = 17;

  /** The statuses hold the errors. */
  public static final int ERR_IN_STATUS = 18;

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
  public static final int ERR_NO_MEM = 39;

  /** The ranks made different collective calls. */
  public static final int ERR_NOT_SAME = 40;

  /** An operation that is not supported. */
  public static final int ERR_UNSUPPORTED_OPERATION = 52;

  /** A process has aborted. */
  public static final int ERR_PROC_ABORTED = 74;

  /** The highest class of error. */
  public static final int ERR_LASTCODE = 92;

  /** No datatype. */
  public static final Datatype DATATYPE_NULL = Datatype.none();

  /** A byte, which operators take as unsigned. */
  public static final Datatype BYTE = Datatype.number(Primitive.BYTE);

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
      Datatype.number("MPI_FLOAT_COMPLEX", Primitive.FLOAT, DataType.FLOAT32_COMPLEX);

  /** Two doubles: the real part, then the imaginary one. */
  public static final Datatype DOUBLE_COMPLEX =
      Datatype.number("MPI_DOUBLE_COMPLEX", Primitive.DOUBLE, DataType.FLOAT64_COMPLEX);

  /** An int and an int index in C's layout, for {@link #MINLOC} and {@link #MAXLOC}. */
  public static final Datatype INT2 = Datatype.pair("MPI_INT2", INT, INT, DataType.INT32_INDEX);

  /** A short and an int index in C's layout, for {@link #MINLOC} and {@link #MAXLOC}. */
  public static final Datatype SHORT_INT =
      Datatype.pair("MPI_SHORT_INT", SHORT, INT, DataType.INT16_INDEX);

  /** A long and an int index in C's layout, for {@link #MINLOC} and {@link #MAXLOC}. */
  public static final Datatype LONG_INT =
      Datatype.pair("MPI_LONG_INT", LONG, INT, DataType.INT64_INDEX);

  /** A float and an int index in C's layout, for {@link #MINLOC} and {@link #MAXLOC}. */
  public static final Datatype FLOAT_INT =
      Datatype.pair("MPI_FLOAT_INT", FLOAT, INT, DataType.FLOAT32_INDEX);

  /** A double and an int index in C's layout, for {@link #MINLOC} and {@link #MAXLOC}. */
  public static final Datatype DOUBLE_INT =
      Datatype.pair("MPI_DOUBLE_INT", DOUBLE, INT, DataType.FLOAT64_INDEX);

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
  public static final Request REQUEST_NULL = Request.NULL;

  /** No hints. */
  public static final Info INFO_NULL = Info.NULL;

  /** An error ends the job. This is the default. */
  public static final Errhandler ERRORS_ARE_FATAL = Errhandler.FATAL;

  /** An error ends the job, as {@link Comm#abort} does. */
  public static final Errhandler ERRORS_ABORT = Errhandler.ABORT;

  /** An error is thrown as an {@link MPIException}. */
  public static final Errhandler ERRORS_RETURN = Errhandler.RETURN;

  /** All processes of the job. */
  public static final Intracomm COMM_WORLD = MpiJob.WORLD;

  /** This process alone. */
  public static final Intracomm COMM_SELF = MpiJob.SELF;

  private static final long START_NANOS = System.nanoTime();
  private static final double NANOSECOND = 1e-9;

  private MPI() {}

  /** Joins the job, and returns the arguments as they are. */
  public static String[] Init(String[] args) throws MPIException {
    MpiJob.init(THREAD_SINGLE);
    return args;
  }

  /** Joins the job, and returns the level of thread support that it provides. */
  public static int InitThread(String[] args, int required) throws MPIException {
    return MpiJob.init(required);
  }

  /** Leaves the job. Every process calls this. */
  public static void Finalize() throws MPIException {
    MpiJob.finish();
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
    return MpiJob.threadLevel();
  }

  /** Returns whether this is the thread that joined the job. */
  public static boolean isThreadMain() throws MPIException {
    return MpiJob.isThreadMain();
  }

  /** Returns the seconds since a fixed moment, which differs between processes. */
  public static double wtime() throws MPIException {
    return (System.nanoTime() - START_NANOS) * NANOSECOND;
  }

  /** Returns the seconds in one step of {@link #wtime}. */
  public static double wtick() throws MPIException {
    return NANOSECOND;
  }

  /** Returns this host's name. */
  public static String getProcessorName() throws MPIException {
    Path kernel = Path.of("/proc/sys/kernel/hostname"); // It needs no name server.
    try {
      return Files.isReadable(kernel)
          ? Files.readString(kernel).strip()
          : InetAddress.getLocalHost().getHostName();
    } catch (IOException e) {
      throw MpiJob.raise(new MPIException(ERR_OTHER, "cannot tell this host's name: " + e, e));
    }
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

  /** Views a buffer from an element to its capacity, in its byte order. */
  public static ByteBuffer slice(ByteBuffer buf, int offset) {
    return buf.duplicate().clear().position(offset).slice().order(buf.order());
  }

  /** Views an array from an element on. */
  public static CharBuffer slice(char[] buf, int offset) {
    return slice(CharBuffer.wrap(buf), offset);
  }

  /** Views a buffer from an element to its capacity. */
  public static CharBuffer slice(CharBuffer buf, int offset) {
    return buf.duplicate().clear().position(offset).slice();
  }

  /** Views an array from an element on. */
  public static ShortBuffer slice(short[] buf, int offset) {
    return slice(ShortBuffer.wrap(buf), offset);
  }

  /** Views a buffer from an element to its capacity. */
  public static ShortBuffer slice(ShortBuffer buf, int offset) {
    return buf.duplicate().clear().position(offset).slice();
  }

  /** Views an array from an element on. */
  public static IntBuffer slice(int[] buf, int offset) {
    return slice(IntBuffer.wrap(buf), offset);
  }

  /** Views a buffer from an element to its capacity. */
  public static IntBuffer slice(IntBuffer buf, int offset) {
    return buf.duplicate().clear().position(offset).slice();
  }

  /** Views an array from an element on. */
  public static LongBuffer slice(long[] buf, int offset) {
    return slice(LongBuffer.wrap(buf), offset);
  }

  /** Views a buffer from an element to its capacity. */
  public static LongBuffer slice(LongBuffer buf, int offset) {
    return buf.duplicate().clear().position(offset).slice();
  }

  /** Views an array from an element on. */
  public static FloatBuffer slice(float[] buf, int offset) {
    return slice(FloatBuffer.wrap(buf), offset);
  }

  /** Views a buffer from an element to its capacity. */
  public static FloatBuffer slice(FloatBuffer buf, int offset) {
    return buf.duplicate().clear().position(offset).slice();
  }

  /** Views an array from an element on. */
  public static DoubleBuffer slice(double[] buf, int offset) {
    return slice(DoubleBuffer.wrap(buf), offset);
  }

  /** Views a buffer from an element to its capacity. */
  public static DoubleBuffer slice(DoubleBuffer buf, int offset) {
    return buf.duplicate().clear().position(offset).slice();
  }
}
