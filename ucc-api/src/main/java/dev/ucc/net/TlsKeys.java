package dev.ucc.net;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.HexFormat;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.security.auth.x500.X500Principal;
import org.jspecify.annotations.Nullable;

/**
 * Makes the JDK's TLS 1.3 engines for one job, with a key that lives in this object alone.
 *
 * <p>The key and its certificate prove nothing, and a caller accepts any: TLS only demands that a
 * listener has one. Both ends prove themselves afterwards, in a {@link Handshake} that signs a
 * value which only the two ends of one TLS session share.
 */
final class TlsKeys {
  private static final String KEY_TYPE = "EdDSA";
  private static final int SEQUENCE = 0x30;
  private static final int UTC_TIME = 0x17;

  private final SSLContext context;

  TlsKeys() throws GeneralSecurityException {
    context = SSLContext.getInstance("TLSv1.3", "SunJSSE");
    context.init(new KeyManager[] {new OwnKey()}, new TrustManager[] {new AnyListener()}, null);
  }

  /** Returns an engine that has begun its handshake. It has no peer's name, so it resumes none. */
  SSLEngine newEngine(boolean caller) throws SSLException {
    SSLEngine engine = context.createSSLEngine();
    engine.setUseClientMode(caller);
    var parameters =
        new SSLParameters(new String[] {"TLS_AES_128_GCM_SHA256"}, new String[] {"TLSv1.3"});
    parameters.setNamedGroups(new String[] {"x25519"});
    parameters.setSignatureSchemes(new String[] {"ed25519"});
    engine.setSSLParameters(parameters);
    engine.beginHandshake();
    return engine;
  }

  /**
   * Wraps a key in the least that X.509 allows, since the JDK reads certificates but makes none.
   */
  private static X509Certificate certificate(KeyPair pair) throws CertificateException {
    byte[] serialOne = {2, 1, 1};
    byte[] ed25519 = HexFormat.of().parseHex("300506032b6570");
    byte[] name = new X500Principal("CN=ucc").getEncoded();
    byte[] time = der(UTC_TIME, "700101000000Z".getBytes(US_ASCII));
    byte[] validity = der(SEQUENCE, time, time);
    byte[] key = pair.getPublic().getEncoded();
    byte[] noSignature = {3, 1, 0};
    byte[] subject = der(SEQUENCE, serialOne, ed25519, name, validity, name, key);
    return (X509Certificate)
        CertificateFactory.getInstance("X.509")
            .generateCertificate(
                new ByteArrayInputStream(der(SEQUENCE, subject, ed25519, noSignature)));
  }

  /** Encodes a value of up to 255 bytes. */
  private static byte[] der(int tag, byte[]... parts) {
    var body = new ByteArrayOutputStream();
    for (byte[] part : parts) {
      body.writeBytes(part);
    }
    var value = new ByteArrayOutputStream();
    value.write(tag);
    if (body.size() > Byte.MAX_VALUE) {
      value.write(0x81);
    }
    value.write(body.size());
    value.writeBytes(body.toByteArray());
    return value.toByteArray();
  }

  /** Makes the key for a listener's first handshake, so that a mere caller needs none. */
  private static final class OwnKey extends X509ExtendedKeyManager {
    private @Nullable KeyPair pair;
    private X509Certificate[] chain = {};

    private synchronized KeyPair pair() {
      if (pair == null) {
        try {
          KeyPair made = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
          chain = new X509Certificate[] {certificate(made)};
          pair = made;
        } catch (GeneralSecurityException e) {
          throw new IllegalStateException("cannot make a key for TLS", e);
        }
      }
      return pair;
    }

    @Override
    public @Nullable String chooseEngineServerAlias(
        String keyType, Principal @Nullable [] issuers, @Nullable SSLEngine engine) {
      return keyType.equals(KEY_TYPE) ? KEY_TYPE : null;
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
      return pair().getPrivate();
    }

    @Override
    public synchronized X509Certificate[] getCertificateChain(String alias) {
      var _ = pair();
      return chain;
    }

    @Override
    public String[] getServerAliases(String keyType, Principal @Nullable [] issuers) {
      return new String[] {KEY_TYPE};
    }

    @Override
    public @Nullable String chooseServerAlias(
        String keyType, Principal @Nullable [] issuers, @Nullable Socket socket) {
      return null;
    }

    @Override
    public String[] getClientAliases(String keyType, Principal @Nullable [] issuers) {
      return new String[0];
    }

    @Override
    public @Nullable String chooseClientAlias(
        String[] keyTypes, Principal @Nullable [] issuers, @Nullable Socket socket) {
      return null;
    }
  }

  /** Accepts a listener's certificate on an engine. The JDK never asks it anything else. */
  private static final class AnyListener extends X509ExtendedTrustManager {
    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket)
        throws CertificateException {
      throw new CertificateException();
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type)
        throws CertificateException {
      throw new CertificateException();
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine)
        throws CertificateException {
      throw new CertificateException();
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket)
        throws CertificateException {
      throw new CertificateException();
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type)
        throws CertificateException {
      throw new CertificateException();
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
