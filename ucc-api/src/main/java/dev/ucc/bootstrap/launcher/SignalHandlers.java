package dev.ucc.bootstrap.launcher;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes over signals until it is closed. The JDK's only means is {@code sun.misc.Signal}, which is
 * reached by reflection since the compiler's warning about it cannot be turned off.
 */
public final class SignalHandlers implements AutoCloseable {
  private final Method handle;
  private final Map<Object, Object> earlier = new LinkedHashMap<>();

  /** Takes names such as {@code INT}. The listener gets them, each on a new thread. */
  public SignalHandlers(List<String> names, Consumer<String> listener) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      handle = signal.getMethod("handle", signal, handler);
      for (String name : names) {
        Object each = signal.getConstructor(String.class).newInstance(name);
        Object own =
            Proxy.newProxyInstance(null, new Class<?>[] {handler}, new Handler(name, listener));
        earlier.put(each, handle.invoke(null, each, own));
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot handle signals", e);
    }
  }

  /** Returns whether other code in this JVM had a handler for one of the signals. */
  public boolean replacedAHandler() {
    return earlier.values().stream().anyMatch(each -> !"SIG_DFL".equals(each.toString()));
  }

  private record Handler(String name, Consumer<String> listener) implements InvocationHandler {
    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
        throws ReflectiveOperationException {
      if (method.getDeclaringClass().equals(Object.class)) {
        return method.invoke(this, arguments);
      }
      listener.accept(name);
      return null;
    }
  }

  @Override
  public void close() {
    try {
      for (Map.Entry<Object, Object> each : earlier.entrySet()) {
        handle.invoke(null, each.getKey(), each.getValue());
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot give signals back", e);
    }
  }
}
