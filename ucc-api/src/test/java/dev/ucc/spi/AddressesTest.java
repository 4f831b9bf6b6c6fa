package dev.ucc.spi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The choice of addresses and its settings, on made-up hosts. Nothing here opens a socket. */
class AddressesTest {
  private static final List<HostNetwork.Address> HOST =
      host(
          "lo 127.0.0.1",
          "lo 127.0.1.1",
          "lo ::1",
          "docker0 172.17.0.1",
          "eth0 fe80::1",
          "eth0 fd00::5",
          "eth0 10.1.0.5",
          "eth1 169.254.3.3",
          "br-3fa1 172.18.0.1",
          "ib0 10.2.0.5");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          auto               | 10.1.0.5 10.2.0.5 fd00::5 172.17.0.1 172.18.0.1
          ib*, eth0          | 10.2.0.5 10.1.0.5 fd00::5
          docker0,10.0.0.0/8 | 172.17.0.1 10.1.0.5 10.2.0.5
          10.2.0.0/15        | 10.2.0.5
          10.1.0.5           | 10.1.0.5
          fd00::/8           | fd00::5
          lo                 | 127.0.0.1 127.0.1.1 ::1
          ^eth0,172.16.0.0/12| 10.2.0.5
          ^0.0.0.0/0         | fd00::5
          """)
  void listensOnTheBestAddressesFirst(String filter, String expected) throws IOException {
    assertEquals(
        addresses(expected), Addresses.choose(HOST, "IFACE", InterfaceFilter.parse(filter)));
  }

  @Test
  void aHostWithoutANetworkUsesLoopback() throws IOException {
    assertEquals(
        addresses("::1"),
        Addresses.choose(host("lo ::1", "eth0 fe80::1"), "IFACE", InterfaceFilter.parse("auto")));
  }

  @Test
  void aFilterThatLeavesNothingListsWhatThereIs() {
    var error =
        assertThrows(
            IOException.class,
            () -> Addresses.choose(host("eth0 10.1.0.5"), "IFACE", InterfaceFilter.parse("eth")));
    assertEquals(
        "IFACE=eth leaves no address to listen on; this host has [eth0 10.1.0.5]",
        error.getMessage());
  }

  @Test
  void anAddressThatLeadsBackHereIsDialledOnlyForAPeerThatIsHere() throws IOException {
    List<InetSocketAddress> peer = ports("172.17.0.1 10.1.0.6 127.0.0.9 fd00::6");
    assertEquals(ports("10.1.0.6 fd00::6"), Addresses.leadingAway(peer, HOST));
    assertEquals(peer, ListenPolicy.dialable(peer, ListenPolicy.networkId()));
    assertEquals(List.of(), ListenPolicy.dialable(ports("127.0.0.9"), "there"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"^", "eth0,", "eth0,^lo", "e*0", "a b", "10.0.0.0/33", "10.1/16", "x/8"})
  void aBadFilterSaysWhatIsValid(String text) {
    var error =
        assertThrows(
            IllegalArgumentException.class,
            () -> ListenPolicy.interfacesSetting("IFACE", "").parse(text));
    assertTrue(error.getMessage().contains("expected auto, or interface names"));
  }

  @ParameterizedTest
  @CsvSource({"any, 0, 0", "5000, 5000, 5000", "1-65535, 1, 65535", "50 - 60, 50, 60"})
  void readsAPortRange(String text, int first, int last) {
    assertEquals(new PortRange(first, last), PortRange.parse(text));
  }

  @ParameterizedTest
  @ValueSource(strings = {"0-5", "6-5", "1-65536", "5-", "-5", "1:2", "99999999999"})
  void aBadPortRangeSaysWhatIsValid(String text) {
    var error =
        assertThrows(
            IllegalArgumentException.class,
            () -> ListenPolicy.portsSetting("PORTS", "").parse(text));
    assertTrue(error.getMessage().contains("ports from 1 to 65535"));
  }

  private static List<HostNetwork.Address> host(String... lines) {
    return Stream.of(lines)
        .map(line -> line.split(" ", 2))
        .map(words -> new HostNetwork.Address(words[0], InetAddress.ofLiteral(words[1])))
        .toList();
  }

  private static List<InetAddress> addresses(String text) {
    return Stream.of(text.split(" ", -1)).map(InetAddress::ofLiteral).toList();
  }

  private static List<InetSocketAddress> ports(String text) {
    return addresses(text).stream().map(each -> new InetSocketAddress(each, 5000)).toList();
  }
}
