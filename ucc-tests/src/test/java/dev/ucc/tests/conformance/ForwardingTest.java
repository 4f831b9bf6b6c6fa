package dev.ucc.tests.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.ucc.kit.ForwardingContext;
import dev.ucc.kit.ForwardingLink;
import dev.ucc.kit.ForwardingTransport;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The SPI grows by default methods, which a wrapper would silently keep from its transport. */
class ForwardingTest {
  @ParameterizedTest
  @ValueSource(classes = {ForwardingTransport.class, ForwardingContext.class, ForwardingLink.class})
  void noDefaultMethodIsLeftOut(Class<?> wrapper) {
    assertEquals(List.of(), Stream.of(wrapper.getMethods()).filter(Method::isDefault).toList());
  }
}
