<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ucc</groupId>
    <artifactId>ucc-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>ucc-compatibility</artifactId>
  <description>Tests that hold the other modules to what has been released. It is not published.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <!-- Every artifact of the BOM, and the libraries that their signatures name. -->
  <dependencies>
    <dependency>
      <groupId>com.github.siom79.japicmp</groupId>
      <artifactId>japicmp</artifactId>
      <version>0.27.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.ucc</groupId>
      <artifactId>ucc</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.ucc</groupId>
      <artifactId>tl-nccl</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.ucc</groupId>
      <artifactId>ucc-managed</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.ucc</groupId>
      <artifactId>ucc-training</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.ucc</groupId>
      <artifactId>ucc-mpi</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.ucc</groupId>
      <artifactId>ucc-spark</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.ucc</groupId>
      <artifactId>ucc-tests</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.ucc</groupId>
      <artifactId>ucc-tools</artifactId>
      <scope>test</scope>
      <exclusions>
        <!-- Its package has the name of ucc-mpi's. -->
        <exclusion>
          <groupId>dev.ucc</groupId>
          <artifactId>ucc-mpj</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <maven.home>${maven.home}</maven.home>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
