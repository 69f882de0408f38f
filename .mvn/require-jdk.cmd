@rem Called by capacity-lab.cmd and mvnw.cmd. Sets JAVA_HOME, which defaults to the JDK on the PATH, and fails with a
@rem one-line message unless that is an x64 JDK of version 25 or later.
@if not defined JAVA_HOME for %%J in (javac.exe) do @set "JAVA_HOME=%%~dp$PATH:J.."
@if not exist "%JAVA_HOME%\bin\javac.exe" goto :unsupported
@findstr /r /c:"^JAVA_VERSION=.2[5-9]" /c:"^JAVA_VERSION=.[3-9][0-9]" "%JAVA_HOME%\release" >nul 2>&1 || goto :unsupported
@rem JavaFX and ND4J have no build for Windows on ARM, where an x64 JDK runs under emulation.
@findstr /r /c:"^OS_ARCH=.aarch64" "%JAVA_HOME%\release" >nul 2>&1 && goto :unsupported
@exit /b 0

:unsupported
@echo Capacity Lab needs JDK 25 for x64, also on Windows on ARM: run 'winget install --architecture x64 EclipseAdoptium.Temurin.25.JDK', and set JAVA_HOME to it. 1>&2
@exit /b 1
