@echo off
rem Builds Capacity Lab if its sources have changed, then opens the window or runs a command.
setlocal
call "%~dp0.mvn\require-jdk.cmd" || exit /b 1
set "APP=%~dp0target\app"
pushd "%~dp0"
powershell -NoProfile -Command "$built = Get-Item target\app\built -ErrorAction Ignore; exit [int](-not $built -or @(Get-ChildItem pom.xml, src\main, assets, presets -Recurse | Where-Object LastWriteTime -gt $built.LastWriteTime).Count -gt 0)"
if errorlevel 1 (
  echo Building Capacity Lab. The first time, this downloads its libraries. 1>&2
  if exist "%APP%" rmdir /s /q "%APP%"
  call "%~dp0mvnw.cmd" --batch-mode --quiet -Dapp 1>&2 || (popd & exit /b 1)
  type nul >"%APP%\built"
)
popd
"%JAVA_HOME%\bin\java" "@%~dp0src\main\config\jvm.options" -jar "%APP%\capacity-lab.jar" %*
