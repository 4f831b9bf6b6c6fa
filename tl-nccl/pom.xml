<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ucc</groupId>
    <artifactId>ucc-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>tl-nccl</artifactId>
  <description>The transport for GPU buffers: NCCL, with CUDA through JCuda.</description>

  <dependencies>
    <dependency>
      <groupId>dev.ucc</groupId>
      <artifactId>ucc-api</artifactId>
    </dependency>
    <!-- JCuda picks its natives by the building machine, and has none for most processors. -->
    <dependency>
      <groupId>org.jcuda</groupId>
      <artifactId>jcuda</artifactId>
      <version>${jcuda.version}</version>
      <exclusions>
        <exclusion>
          <groupId>org.jcuda</groupId>
          <artifactId>jcuda-natives</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.jcuda</groupId>
      <artifactId>jcuda-natives</artifactId>
      <version>${jcuda.version}</version>
      <classifier>linux-x86_64</classifier>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <environmentVariables>
            <CUDA_VISIBLE_DEVICES>-1</CUDA_VISIBLE_DEVICES>
            <NCCL_SOCKET_IFNAME>lo</NCCL_SOCKET_IFNAME>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
