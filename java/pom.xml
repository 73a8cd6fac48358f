<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.lanework</groupId>
  <artifactId>lanework</artifactId>
  <version>0.1.0</version>
  <name>Lanework</name>
  <description>Runs ordinary Java on CPU vector units and GPUs, with the JVM's answers, under Aparapi's API.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2027-01-01T00:00:00Z</project.build.outputTimestamp>
    <maven.compiler.release>11</maven.compiler.release>
    <maven.compiler.testRelease>17</maven.compiler.testRelease>
    <root>${project.basedir}/..</root>
    <output>java</output>
    <junit.version>5.14.1</junit.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>${junit.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <directory>${root}/build/${output}</directory>
    <finalName>lanework</finalName>
    <resources>
      <!-- The Makefile puts the stripped engine and its hash here. -->
      <resource>
        <directory>${root}/build/native</directory>
        <targetPath>dev/lanework/native</targetPath>
      </resource>
      <resource>
        <directory>${root}</directory>
        <targetPath>META-INF</targetPath>
        <includes>
          <include>LICENSE</include>
          <include>NOTICE</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
        <configuration>
          <compilerArgs>
            <arg>-Xlint:all</arg>
            <arg>-Werror</arg>
          </compilerArgs>
        </configuration>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compilerArgs combine.children="append">
                <!-- Linking the first invokedynamic costs a program tens of milliseconds. -->
                <arg>-XDstringConcat=inline</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.2</version>
        <configuration>
          <!-- A JVM that has thrown often leaves the message out of its exceptions, and would be a poor oracle. -->
          <argLine>-XX:-OmitStackTraceInFastThrow --enable-native-access=ALL-UNNAMED</argLine>
          <workingDirectory>${project.build.directory}</workingDirectory>
          <systemPropertyVariables>
            <lanework.fallback>error</lanework.fallback>
            <lanework.test.jar>${root}/build/lanework.jar</lanework.test.jar>
            <lanework.test.ptxas>${root}/.cache/ptxas</lanework.test.ptxas>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
        <configuration>
          <archive>
            <manifest>
              <mainClass>dev.lanework.cli.Main</mainClass>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
            <manifestEntries>
              <Automatic-Module-Name>dev.lanework</Automatic-Module-Name>
              <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
