<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions of other libraries would pass to all who import it. -->
  <groupId>dev.ucc</groupId>
  <artifactId>ucc-bom</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <description>The versions of UCC's own artifacts.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.ucc</groupId>
        <artifactId>ucc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ucc</groupId>
        <artifactId>ucc-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ucc</groupId>
        <artifactId>tl-shm</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ucc</groupId>
        <artifactId>tl-tcp</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ucc</groupId>
        <artifactId>tl-nccl</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ucc</groupId>
        <artifactId>ucc-managed</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ucc</groupId>
        <artifactId>ucc-training</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ucc</groupId>
        <artifactId>ucc-mpi</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ucc</groupId>
        <artifactId>ucc-spark</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ucc</groupId>
        <artifactId>ucc-djl</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ucc</groupId>
        <artifactId>ucc-tools</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ucc</groupId>
        <artifactId>ucc-tests</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <!-- Maven looks in this module, the first, for the prefix of `mvn spotless:apply`. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
