<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ucc</groupId>
    <artifactId>ucc-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>ucc-tools</artifactId>
  <description>The ucc command and the uccrun launcher.</description>

  <dependencies>
    <dependency>
      <groupId>dev.ucc</groupId>
      <artifactId>ucc-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.ucc</groupId>
      <artifactId>ucc-managed</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <!-- Only the compiler needs Gson's annotations. -->
    <dependency>
      <groupId>com.google.errorprone</groupId>
      <artifactId>error_prone_annotations</artifactId>
      <version>2.53.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.15.0</version>
      <exclusions>
        <exclusion>
          <groupId>com.google.errorprone</groupId>
          <artifactId>error_prone_annotations</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.ucc</groupId>
      <artifactId>tl-shm</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.ucc</groupId>
      <artifactId>tl-tcp</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.ucc</groupId>
      <artifactId>tl-nccl</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.ucc</groupId>
      <artifactId>ucc-mpi</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.ucc</groupId>
      <artifactId>ucc-mpj</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.ucc</groupId>
      <artifactId>ucc-training</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The tests mostly wait for processes, and each has folders of its own. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <forkCount>2</forkCount>
        </configuration>
      </plugin>
      <!-- Gathers in target/lib the jars that the scripts in bin/ put beside this module's own. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The examples and benchmarks belong to no module, so they are linted beside their launcher. -->
    <profile>
      <id>lint-examples</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>examples</id>
                <goals>
                  <goal>testCompile</goal>
                </goals>
                <configuration>
                  <compileSourceRoots>
                    <root>${project.basedir}/../examples</root>
                    <root>${project.basedir}/../bench</root>
                  </compileSourceRoots>
                  <testIncludes>*.java</testIncludes>
                  <outputDirectory>${project.build.directory}/examples</outputDirectory>
                  <useModulePath>false</useModulePath>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -Xep:NullAway:OFF -Xep:DefaultPackage:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
