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
  public static final int ANY_SOURCE = -1;
  public static final int ANY_TAG = -1;
  public static final int PROC_NULL = -2;
  public static final int UNDEFINED = -32766;

  // Levels of thread support.
  public static final int THREAD_SINGLE = 0;
  public static final int THREAD_FUNNELED = 1;
  public static final int THREAD_SERIALIZED = 2;
  public static final int THREAD_MULTIPLE = 3;

  // Results of comparing groups or communicators.
  public static final int IDENT = 0;
  public static final int CONGRUENT = 1;
  public static final int SIMILAR = 2;
  public static final int UNEQUAL = 3;

  // Topologies. Only a Cartesian one can be made.
  public static final int CART = 1;
  public static final int GRAPH = 2;
  public static final int DIST_GRAPH = 3;

  // Classes of error.
  public static final int SUCCESS = 0;
  public static final int ERR_BUFFER = 1;
  public static final int ERR_COUNT = 2;
  public static final int ERR_TYPE = 3;
  public static final int ERR_TAG = 4;
  public static final int ERR_COMM = 5;
  public static final int ERR_RANK = 6;
  public static final int ERR_REQUEST = 7;
  public static final int ERR_ROOT = 8;
  public static final int ERR_GROUP = 9;
  public static final int ERR_OP = 10;
  public static final int ERR_TOPOLOGY = 11;
  public static final int ERR_DIMS = 12;
  public static final int ERR_ARG = 13;
  public static final int ERR_UNKNOWN = 14;
  public static final int ERR_TRUNCATE = 15;
  public static final int ERR_OTHER = 16;
  public static final int ERR_INTERN = 17;
  public static final int ERR_IN_STATUS = 18;
  public static final int ERR_PENDING = 19;
  public static final int ERR_INFO_KEY = 31;
  public static final int ERR_INFO_NOKEY = 32;
  public static final int ERR_INFO_VALUE = 33;
  public static final int ERR_INFO = 34;
  public static final int ERR_KEYVAL = 36;
  public static final int ERR_NO_MEM = 39;
  public static final int ERR_NOT_SAME = 40;
  public static final int ERR_UNSUPPORTED_OPERATION = 52;
  public static final int ERR_PROC_ABORTED = 74;
  public static final int ERR_LASTCODE = 92;

  public static final Datatype DATATYPE_NULL = Datatype.none();

  /** A byte, which operators take as unsigned. */
  public static final Datatype BYTE = Datatype.number(Primitive.BYTE);

  public static final Datatype CHAR = Datatype.number(Primitive.CHAR);
  public static final Datatype SHORT = Datatype.number(Primitive.SHORT);
  public static final Datatype BOOLEAN = Datatype.number(Primitive.BOOLEAN);
  public static final Datatype INT = Datatype.number(Primitive.INT);
  public static final Datatype LONG = Datatype.number(Primitive.LONG);
  public static final Datatype FLOAT = Datatype.number(Primitive.FLOAT);
  public static final Datatype DOUBLE = Datatype.number(Primitive.DOUBLE);
  public static final Datatype FLOAT_COMPLEX =
      Datatype.number("MPI_FLOAT_COMPLEX", Primitive.FLOAT, DataType.FLOAT32_COMPLEX);
  public static final Datatype DOUBLE_COMPLEX =
      Datatype.number("MPI_DOUBLE_COMPLEX", Primitive.DOUBLE, DataType.FLOAT64_COMPLEX);

  // A value and an int index with C's layout, for MINLOC and MAXLOC, and the views of them.
  public static final Datatype INT2 = Datatype.pair("MPI_INT2", INT, INT, DataType.INT32_INDEX);
  public static final Datatype SHORT_INT =
      Datatype.pair("MPI_SHORT_INT", SHORT, INT, DataType.INT16_INDEX);
  public static final Datatype LONG_INT =
      Datatype.pair("MPI_LONG_INT", LONG, INT, DataType.INT64_INDEX);
  public static final Datatype FLOAT_INT =
      Datatype.pair("MPI_FLOAT_INT", FLOAT, INT, DataType.FLOAT32_INDEX);
  public static final Datatype DOUBLE_INT =
      Datatype.pair("MPI_DOUBLE_INT", DOUBLE, INT, DataType.FLOAT64_INDEX);
  public static final Int2 int2 = new Int2(INT2);
  public static final ShortInt shortInt = new ShortInt(SHORT_INT);
  public static final LongInt longInt = new LongInt(LONG_INT);
  public static final FloatInt floatInt = new FloatInt(FLOAT_INT);
  public static final DoubleInt doubleInt = new DoubleInt(DOUBLE_INT);

  public static final Op SUM = new Op(ReduceOp.SUM);
  public static final Op PROD = new Op(ReduceOp.PROD);
  public static final Op MIN = new Op(ReduceOp.MIN);
  public static final Op MAX = new Op(ReduceOp.MAX);
  public static final Op LAND = new Op(ReduceOp.LAND);
  public static final Op LOR = new Op(ReduceOp.LOR);
  public static final Op LXOR = new Op(ReduceOp.LXOR);
  public static final Op BAND = new Op(ReduceOp.BAND);
  public static final Op BOR = new Op(ReduceOp.BOR);
  public static final Op BXOR = new Op(ReduceOp.BXOR);
  public static final Op MINLOC = new Op(ReduceOp.MINLOC);
  public static final Op MAXLOC = new Op(ReduceOp.MAXLOC);

  public static final Group GROUP_EMPTY = Group.of(new int[0]);
  public static final Request REQUEST_NULL = Request.NULL;
  public static final Info INFO_NULL = Info.NULL;
  public static final Errhandler ERRORS_ARE_FATAL = Errhandler.FATAL;
  public static final Errhandler ERRORS_ABORT = Errhandler.ABORT;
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
