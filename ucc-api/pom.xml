<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ucc</groupId>
    <artifactId>ucc-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>ucc-api</artifactId>
  <description>The API, the transport SPI and the core between them.</description>

  <properties>
    <kernels.directory>${project.build.directory}/generated-sources/kernels</kernels.directory>
    <!-- The kernels use the Vector API, and no annotation silences javac's warning about that. -->
    <xlint>-Xlint:all,-exports,-incubating</xlint>
    <!-- These are exported only to UCC's other modules, so the Javadoc leaves them out. -->
    <excludePackageNames>dev.ucc.bootstrap,dev.ucc.config,dev.ucc.core,dev.ucc.core.*,dev.ucc.bootstrap.*,dev.ucc.digest,dev.ucc.jit,dev.ucc.monitor,dev.ucc.net</excludePackageNames>
  </properties>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>generate-kernels</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <arguments>
                <argument>-XX:TieredStopAtLevel=1</argument>
                <argument>-XX:+UseSerialGC</argument>
                <argument>${project.basedir}/src/build/GenerateKernels.java</argument>
                <argument>${project.basedir}/src/build/templates</argument>
                <argument>${kernels.directory}/dev/ucc/reduce</argument>
              </arguments>
              <sourceRoot>${kernels.directory}</sourceRoot>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
