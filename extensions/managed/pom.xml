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

  <artifactId>ucc-managed</artifactId>
  <description>Training that outlives a failed member.</description>

  <dependencies>
    <dependency>
      <groupId>dev.ucc</groupId>
      <artifactId>ucc-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.ucc</groupId>
      <artifactId>tl-shm</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.ucc</groupId>
      <artifactId>tl-tcp</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.google.jimfs</groupId>
      <artifactId>jimfs</artifactId>
      <version>1.3.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
