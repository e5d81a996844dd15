// Runs a Java program, and writes what it prints as the records of transcript.py.
//
//     java Tracer.java RECORDS SOURCE NAME [ARGS...]
//
// SOURCE is a copy of the program in UTF-8, and NAME is what the user called it.
//
// A debugger's breakpoints cost milliseconds a move, and show arguments as they are
// now, not as they were passed. So the program is compiled here, with a hook put at the
// start and the end of each method. The hooks add no line, so all line numbers stay.

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.StackWalker.StackFrame;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.NoSuchElementException;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

public class Tracer {
    public static void main(String[] words) throws Exception {
        Records.file = new FileOutputStream(words[0], true);
        Records.add("begun");
        // Whoever started this may be killed before it can stop it.
        ProcessHandle.current().parent().ifPresent(
            parent -> parent.onExit().thenRun(() -> Runtime.getRuntime().halt(1)));

        Path source = Path.of(words[1]);
        Compiler compiler = new Compiler(Files.readString(source), words[2], source.getParent());
        if (!compiler.compile()) return;
        ClassLoader loader = new URLClassLoader(
            new URL[] {source.getParent().toUri().toURL()}, ClassLoader.getPlatformClassLoader());
        Class<?> hooks = loader.loadClass(Compiler.HOOKS);
        hooks.getField("enter").set(null, (BiConsumer<String, Object[]>) Calls::enter);
        hooks.getField("leave").set(null, (Runnable) Calls::leave);
        Calls.fileName = words[2];

        System.setOut(new PrintStream(new Output(), true, StandardCharsets.UTF_8));
        System.setIn(new Input());
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> noteCrash(error));
        Thread.currentThread().setContextClassLoader(loader);
        try {
            start(loader, compiler.classes, Arrays.copyOfRange(words, 3, words.length));
        } catch (InvocationTargetException | ExceptionInInitializerError wrapped) {
            noteCrash(wrapped.getCause());
        }
    }

    /** Runs the first `main`. Newer Javas allow one that is not static, or has no parameter. */
    static void start(ClassLoader loader, List<String> classes, String[] args) throws Exception {
        for (String name : classes) {
            Class<?> type = loader.loadClass(name);
            for (Method method : type.getDeclaredMethods()) {
                Class<?>[] parameters = method.getParameterTypes();
                boolean takesArgs = Arrays.equals(parameters, new Class<?>[] {String[].class});
                if (!method.getName().equals("main")) continue;
                if (!takesArgs && parameters.length > 0) continue;
                Object owner = null;
                if (!Modifier.isStatic(method.getModifiers())) {
                    Constructor<?> constructor = type.getDeclaredConstructor();
                    constructor.setAccessible(true);
                    owner = constructor.newInstance();
                }
                method.setAccessible(true);
                method.invoke(owner, takesArgs ? new Object[] {args} : new Object[0]);
                return;
            }
        }
        Records.add("crash", "compile", 0, "it has no main method");
    }

    static void noteCrash(Throwable error) {
        List<Integer> lines = new ArrayList<>();
        for (StackTraceElement frame : error.getStackTrace()) {
            if (Calls.fileName.equals(frame.getFileName())) lines.add(frame.getLineNumber());
        }
        String kind = "exception";
        if (error instanceof StackOverflowError) {
            kind = "recursion";
            // Where the stack runs out is chance. The line that fills it is the cause.
            List<Integer> all = List.copyOf(lines);
            lines.sort(Comparator.comparingInt(each -> -Collections.frequency(all, each)));
        }
        int line = lines.isEmpty() ? 0 : lines.get(0);
        if (error.getClass() == NoSuchElementException.class && Input.isHungry) kind = "input";
        String text = error.getClass().getSimpleName();
        if (error.getMessage() != null) text += ": " + error.getMessage();
        Records.add("crash", kind, line, text);
    }
}

/** Compiles the program, with its hooks, into a folder. */
class Compiler {
    static final String HOOKS = "hanoi_stream.Hooks";
    private static final String HOOKS_SOURCE = "package hanoi_stream; public class Hooks {"
        + " public static java.util.function.BiConsumer<String, Object[]> enter;"
        + " public static Runnable leave; }";

    final List<String> classes = new ArrayList<>();
    private final String source;
    private final String name;
    private final Path folder;
    private DiagnosticCollector<JavaFileObject> diagnostics;

    Compiler(String source, String name, Path folder) {
        this.source = source;
        this.name = name;
        this.folder = folder;
    }

    boolean compile() throws IOException {
        JavacTask parser = task(source);
        CompilationUnitTree unit = parser.parse().iterator().next();
        if (task(withHooks(unit, Trees.instance(parser).getSourcePositions())).call()) {
            String prefix = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
            for (Tree type : unit.getTypeDecls()) {
                if (type instanceof ClassTree) classes.add(prefix + ((ClassTree) type).getSimpleName());
            }
            return true;
        }
        // The error is told as the compiler sees it without the hooks.
        DiagnosticCollector<JavaFileObject> withHooks = diagnostics;
        Diagnostic<?> error = (task(source).call() ? withHooks : diagnostics).getDiagnostics().stream()
            .filter(each -> each.getKind() == Diagnostic.Kind.ERROR)
            .findFirst()
            .orElseThrow();
        String why = error.getMessage(Locale.ROOT).replaceAll("\\s*\\n\\s*", "; ");
        Records.add("crash", "compile", Math.max(0, error.getLineNumber()), why.replaceAll(" +", " "));
        return false;
    }

    private String withHooks(CompilationUnitTree unit, SourcePositions positions) {
        TreeMap<Integer, String> insertions = new TreeMap<>();
        new TreeScanner<Void, Void>() {
            @Override
            public Void visitMethod(MethodTree method, Void nothing) {
                BlockTree body = method.getBody();
                boolean isConstructor = method.getReturnType() == null;
                if (body != null && !isConstructor) {
                    int start = (int) positions.getStartPosition(unit, body) + 1;
                    int end = (int) positions.getEndPosition(unit, body) - 1;
                    insertions.merge(start, entering(method), String::concat);
                    insertions.merge(end, "} finally { " + HOOKS + ".leave.run(); }", String::concat);
                }
                return super.visitMethod(method, nothing);
            }
        }.scan(unit, null);
        StringBuilder hooked = new StringBuilder(source);
        // What does not parse may have no place, and fails to compile anyway.
        insertions.subMap(0, true, source.length(), true).descendingMap().forEach(hooked::insert);
        return hooked.toString();
    }

    /** The hook gets the method's name and its parameters' names as one text. */
    private static String entering(MethodTree method) {
        String names = method.getParameters().stream()
            .map(parameter -> parameter.getName().toString())
            .collect(Collectors.joining(","));
        return String.format("%s.enter.accept(\"%s,%s\", new java.lang.Object[] {%s}); try {",
            HOOKS, method.getName(), names, names);
    }

    private JavacTask task(String text) {
        diagnostics = new DiagnosticCollector<>();
        List<String> options =
            List.of("-proc:none", "-d", folder.toString(), "-classpath", folder.toString());
        List<JavaFileObject> files = List.of(file(name, text), file("Hooks.java", HOOKS_SOURCE));
        return (JavacTask) ToolProvider.getSystemJavaCompiler()
            .getTask(null, null, diagnostics, options, null, files);
    }

    private static JavaFileObject file(String name, String text) {
        return new SimpleJavaFileObject(URI.create("text:///" + name), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreErrors) {
                return text;
            }

            /** As with `java FILE`, a public class need not be called as its file is. */
            @Override
            public boolean isNameCompatible(String className, JavaFileObject.Kind kind) {
                return !className.endsWith("-info");
            }
        };
    }
}

/** The open calls of each thread. One is written once something is printed within it. */
class Calls {
    private static final int LONGEST_TEXT = 81; // one more than is kept, so that a cut shows
    private static final ThreadLocal<Calls> OF_THREAD = ThreadLocal.withInitial(Calls::new);
    private static int written;
    static String fileName;

    private Call top;
    private boolean isDescribing;

    private static class Call {
        Call parent;
        String signature;
        List<String> texts = new ArrayList<>();
        int line;
        int number;
    }

    static void enter(String signature, Object[] values) {
        Calls calls = OF_THREAD.get();
        Call call = new Call();
        call.parent = calls.top;
        call.signature = signature;
        // The program's own toString has hooks too, and must not be described in turn.
        if (!calls.isDescribing) {
            calls.isDescribing = true;
            try {
                for (Object value : values) call.texts.add(describe(value, 0));
            } finally {
                calls.isDescribing = false;
            }
        }
        calls.top = call;
    }

    static void leave() {
        Calls calls = OF_THREAD.get();
        calls.top = calls.top.parent;
    }

    static void print(String text) {
        Calls calls = OF_THREAD.get();
        if (calls.isDescribing) return;
        if (!text.isBlank()) {
            StackWalker.getInstance().walk(frames -> calls.locate(frames.iterator()));
        }
        Records.write(Records.json(text));
    }

    /** The lines come from the real stack, as far out as a call that is written already. */
    private Void locate(Iterator<StackFrame> frames) {
        int line = lineOf(top, frames);
        Deque<Call> unwritten = new ArrayDeque<>();
        for (Call call = top; call != null && call.number == 0; call = call.parent) {
            call.line = lineOf(call.parent, frames);
            unwritten.push(call);
        }
        for (Call call : unwritten) {
            List<String> names = List.of(call.signature.split(","));
            Object label = List.of("label", names.get(0), names.subList(1, names.size()), call.texts);
            int parent = call.parent == null ? 0 : call.parent.number;
            // One write, so that a stack overflow cannot part the two.
            Records.write(Records.json(label) + ","
                + Records.json(List.of("call", parent, call.line, written + 1)));
            call.number = ++written;
        }
        Records.add("at", top == null ? 0 : top.number, line);
        return null;
    }

    private static int lineOf(Call call, Iterator<StackFrame> frames) {
        while (frames.hasNext()) {
            StackFrame frame = frames.next();
            if (!fileName.equals(frame.getFileName())) continue;
            if (call == null || call.signature.startsWith(frame.getMethodName() + ",")) {
                return Math.max(0, frame.getLineNumber());
            }
        }
        return 0;
    }

    private static String describe(Object value, int depth) {
        if (value instanceof Character) return "'" + value + "'";
        if (value instanceof CharSequence) return "\"" + cut((CharSequence) value) + "\"";
        try {
            if (value instanceof Collection) return describeAll(((Collection<?>) value).iterator(), depth);
            if (value != null && value.getClass().isArray()) {
                IntStream indexes = IntStream.range(0, Array.getLength(value));
                return describeAll(indexes.mapToObj(at -> Array.get(value, at)).iterator(), depth);
            }
            return cut(String.valueOf(value));
        } catch (RuntimeException error) {
            return value.getClass().getSimpleName();
        }
    }

    /** A list of all moves so far may be long, so only its start is looked at. */
    private static String describeAll(Iterator<?> items, int depth) {
        if (depth > 3) return "[...]";
        StringBuilder text = new StringBuilder("[");
        while (items.hasNext() && text.length() < LONGEST_TEXT) {
            if (text.length() > 1) text.append(", ");
            text.append(describe(items.next(), depth + 1));
        }
        return cut(text.append("]"));
    }

    private static String cut(CharSequence text) {
        return text.subSequence(0, Math.min(text.length(), LONGEST_TEXT)).toString();
    }
}

/** Bytes are held back until they make whole characters. */
class Output extends OutputStream {
    private final ByteArrayOutputStream held = new ByteArrayOutputStream();

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        held.write(bytes, offset, length);
        String text = held.toString(StandardCharsets.UTF_8);
        if (text.isEmpty() || text.endsWith("\ufffd")) return;
        held.reset();
        Calls.print(text);
    }
}

/** Notes each read, and whether the program asks for more than there is. */
class Input extends FilterInputStream {
    static boolean isHungry;

    Input() {
        super(System.in);
    }

    @Override
    public int read() throws IOException {
        return noted(super.read());
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        return noted(super.read(bytes, offset, length));
    }

    private static int noted(int result) {
        if (!isHungry) Records.add("read", result < 0);
        isHungry |= result < 0;
        return result;
    }
}

/** Each is written at once, since the program may die at any time. */
class Records {
    static OutputStream file;

    static void add(Object... record) {
        write(json(List.of(record)));
    }

    static synchronized void write(String records) {
        try {
            file.write(("[" + records + "]\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException error) {
            Runtime.getRuntime().halt(1);
        }
    }

    static String json(Object value) {
        if (value instanceof List) {
            List<String> items = new ArrayList<>();
            for (Object item : (List<?>) value) items.add(json(item));
            return "[" + String.join(",", items) + "]";
        }
        if (!(value instanceof String)) return value.toString();
        StringBuilder text = new StringBuilder("\"");
        for (char each : ((String) value).toCharArray()) {
            if (each >= ' ' && each != '"' && each != '\\') text.append(each);
            else text.append(each < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(each));
        }
        return text.append('"').toString();
    }
}
