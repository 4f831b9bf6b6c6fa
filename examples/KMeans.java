// Distributed k-means: bin/uccrun -n 4 examples/KMeans.java [points.csv [clusters]]
import dev.ucc.Buffer;
import dev.ucc.Context;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;

Team world;
final List<double[]> points = new ArrayList<>(); // Point i of all lives on rank i % size.
int total;
int dimensions;
String origin = "";

void main(String[] args) {
  String problem = null;
  try (Context context = Ucc.init()) {
    world = context.world();
    try {
      if (args.length > 2 || (args.length == 2 && !args[1].matches("[1-9][0-9]{0,5}"))) {
        throw new IOException("usage: KMeans.java [points.csv [clusters, from 1]]");
      }
      if (args.length == 0) {
        makePoints();
      } else {
        readCsv(args[0]);
      }
      say(total + " points in " + dimensions + " dimensions; ranks: " + world.size() + origin);
      List<double[]> centres = spreadOut(args.length == 2 ? Integer.parseInt(args[1]) : 4);
      refine(centres);
      centres.sort(Arrays::compare);
      for (double[] centre : centres) {
        say("centre " + Arrays.stream(centre).mapToObj(this::rounded).toList());
      }
    } catch (IOException e) { // Every rank reads the same input, so one report is enough.
      problem = world.rank() == 0 ? e.getMessage() : null;
    }
  }
  if (problem != null) {
    System.err.println("KMeans: " + problem);
    System.exit(1);
  }
}

/** Starts from the first point, and keeps adding the one that is farthest from all centres. */
List<double[]> spreadOut(int clusters) {
  List<double[]> centres = new ArrayList<>();
  double[] gaps = new double[points.size()];
  Arrays.fill(gaps, Double.POSITIVE_INFINITY);
  while (centres.size() < clusters) {
    double widest = world.allreduce(Arrays.stream(gaps).max().orElse(0), ReduceOp.MAX);
    if (widest == 0) {
      say("only " + centres.size() + " of the points are distinct, so there are as many clusters");
      break;
    }
    int mine = IntStream.range(0, gaps.length).filter(i -> gaps[i] == widest).min().orElse(total);
    long first = world.allreduce((long) mine * world.size() + world.rank(), ReduceOp.MIN);
    int owner = (int) (first % world.size());
    double[] centre = owner == world.rank() ? points.get(mine).clone() : new double[dimensions];
    world.broadcast(Buffer.of(centre), owner);
    centres.add(centre);
    Arrays.setAll(gaps, i -> Math.min(gaps[i], distance(points.get(i), centre)));
  }
  return centres;
}

/** Moves each centre to the mean of the points nearest to it, until no point changes its centre. */
void refine(List<double[]> centres) {
  // Sums of multiples of this grid are exact, so the number of ranks cannot change a single bit.
  double[] grid = new double[dimensions];
  points.forEach(p -> Arrays.setAll(grid, d -> Math.max(grid[d], Math.ulp(2 * p[d] * total))));
  world.allreduce(Buffer.of(grid), ReduceOp.MAX);

  int[] cluster = new int[points.size()];
  Arrays.fill(cluster, -1);
  long moved = total;
  for (int step = 1; moved > 0 && step <= 300; step++) {
    double[] sums = new double[centres.size() * dimensions];
    long[] counts = new long[centres.size()];
    moved = 0;
    for (int i = 0; i < cluster.length; i++) {
      double[] point = points.get(i);
      int best = 0;
      for (int c = 1; c < centres.size(); c++) {
        best = distance(point, centres.get(c)) < distance(point, centres.get(best)) ? c : best;
      }
      moved += cluster[i] == best ? 0 : 1;
      cluster[i] = best;
      counts[best]++;
      for (int d = 0; d < dimensions; d++) {
        sums[best * dimensions + d] += Math.rint(point[d] / grid[d]) * grid[d];
      }
    }
    world.allreduce(List.of(Buffer.of(sums), Buffer.of(counts)), ReduceOp.SUM);
    moved = world.allreduce(moved, ReduceOp.SUM);
    for (int c = 0; c < counts.length; c++) {
      for (int d = 0; d < dimensions && counts[c] > 0; d++) {
        centres.get(c)[d] = sums[c * dimensions + d] / counts[c];
      }
    }
    say("step " + step + ": " + moved + " points changed cluster");
  }
}

double distance(double[] a, double[] b) {
  double squares = 0;
  for (int d = 0; d < dimensions; d++) {
    squares += (a[d] - b[d]) * (a[d] - b[d]);
  }
  return squares;
}

String rounded(double value) {
  return new BigDecimal(value, new MathContext(10)).stripTrailingZeros().toPlainString();
}

void say(String line) {
  if (world.rank() == 0) {
    IO.println(line);
  }
}

void keepMyShare(double[] point) {
  dimensions = point.length;
  if (total++ % world.size() == world.rank()) {
    points.add(point);
  }
}

/** Makes four overlapping clouds, round the corners of a square. */
void makePoints() {
  Random random = new Random(42);
  for (int i = 0; i < 40_000; i++) {
    double x = random.nextGaussian(i % 2 == 0 ? -5 : 5, 2);
    keepMyShare(new double[] {x, random.nextGaussian(i % 4 < 2 ? -5 : 5, 2)});
  }
}

/** Reads a point from each row. Headings, comments and columns of words are left out. */
void readCsv(String file) throws IOException {
  try (var lines = new LineNumberReader(new FileReader(file, StandardCharsets.UTF_8))) {
    Row first = null;
    DecimalMarks marks = new DecimalMarks();
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      if (line.indexOf(0) >= 0) {
        throw new IOException(file + " is not text in UTF-8; save it as UTF-8");
      }
      Row row = Row.split(line.replace("\uFEFF", ""), lines.getLineNumber(), first);
      boolean heading = first == null && row.cells().stream().allMatch(Row::isWord);
      if (!heading && !row.cells().isEmpty() && !Row.COMMENT.matcher(line).lookingAt()) {
        first = first == null ? row : first;
        keepMyShare(row.point(first, file, marks));
      }
    }
    marks.check();
    origin = first == null ? "" : "; the first point is line " + first.line + ": " + first.cells;
  }
  if (total == 0) {
    throw new IOException(file + " has no row of numbers");
  }
}

/** A line of the file. The first that holds a number fixes the separator and the columns. */
record Row(int line, char separator, List<String> cells) {
  // A spreadsheet's #N/A or #REF! is no comment, and the square of a number must fit a double.
  static final Pattern COMMENT = Pattern.compile("\uFEFF?\\s*#(?![A-Z/0]+[!?]|N/A)");
  static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE](-\\d+|\\+?0?\\d\\d?))?");

  static Row split(String text, int line, Row first) {
    char separator = first != null ? first.separator : guessSeparator(text);
    List<String> cells = new ArrayList<>();
    boolean quoted = false;
    for (int start = 0, i = 0; i <= text.length(); i++) {
      if (i == text.length() || (text.charAt(i) == separator && !quoted)) {
        cells.add(text.substring(start, i).replace('"', ' ').strip());
        start = i + 1;
      } else if (text.charAt(i) == '"') {
        quoted = !quoted;
      }
    }
    return new Row(line, separator, String.join("", cells).isEmpty() ? List.of() : cells);
  }

  static char guessSeparator(String text) {
    String bare = text.replaceAll("\"[^\"]*\"", "").strip();
    return bare.contains(";") ? ';' : bare.contains("\t") && !bare.contains(",") ? '\t' : ',';
  }

  static boolean isWord(String cell) {
    return cell.isEmpty() || Character.isLetter(cell.codePointAt(0));
  }

  double[] point(Row first, String file, DecimalMarks marks) throws IOException {
    DoubleStream.Builder point = DoubleStream.builder();
    for (int c = 0; c < Math.max(cells.size(), first.cells.size()); c++) {
      String number = separator == ';' ? cell(c).replace(',', '.') : cell(c);
      boolean numeric = NUMBER.matcher(number).matches();
      if (numeric == isWord(first.cell(c))) {
        Row bad = numeric ? first : this;
        throw new IOException(
            "%s, line %d, column %d: \"%s\" is not a number such as -1.5 or 2e3%s%s"
                .formatted(
                    file,
                    bad.line,
                    c + 1,
                    bad.cell(c),
                    numeric ? ", but line " + line + " has one there" : "",
                    bad.cell(c).contains("\uFFFD") ? "; save the file as UTF-8" : ""));
      } else if (numeric) {
        if (separator == ';') {
          marks.note(cell(c), file, line, c + 1);
        }
        point.add(Double.parseDouble(number));
      }
    }
    return point.build().toArray();
  }

  String cell(int column) {
    return column < cells.size() ? cells.get(column) : "";
  }
}

/** Where semicolons separate the cells, 1.208 may be one thousand two hundred and eight. */
static class DecimalMarks {
  static final Pattern GROUPED = Pattern.compile("[-+]?[1-9]\\d{0,2}\\.\\d{3}");

  String comma; // The first cell that has one.
  String point;
  boolean pointIsDecimal;

  void note(String cell, String file, int line, int column) {
    if (cell.contains(",") ? comma == null : cell.contains(".") && point == null) {
      String place = "%s, line %d, column %d: \"%s\"".formatted(file, line, column, cell);
      comma = cell.contains(",") ? place : comma;
      point = cell.contains(",") ? point : place;
    }
    pointIsDecimal = pointIsDecimal || (cell.contains(".") && !GROUPED.matcher(cell).matches());
  }

  void check() throws IOException {
    if (point != null && (comma != null || !pointIsDecimal)) {
      throw new IOException(
          point
              + " is ambiguous: "
              + (comma == null
                  ? "its point may group thousands"
                  : "it has a point, and " + comma + " a comma")
              + ". Save the numbers with one kind of decimal mark and no grouping, or separate the cells by commas");
    }
  }
}
