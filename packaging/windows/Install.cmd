@echo off
rem Installs clfx for this user, in place of any other version.
rem Paths stay in quotes and out of brackets: a user's name may hold any character.
setlocal DisableDelayedExpansion
if not exist "%~dp0clfx\clfx-gegl.dll" goto not_unpacked
set "data=%LOCALAPPDATA%"
if defined XDG_DATA_HOME set "data=%XDG_DATA_HOME%"
set "target=%data%\gegl-0.4\plug-ins\clfx"

rem CALL would expand a percent sign in the path, so it is given none.
pushd "%~dp0"
call .\Uninstall.cmd /for-install
set "status=%errorlevel%"
popd
if not "%status%"=="0" goto failed

xcopy "%~dp0clfx" "%target%" /e /i /q /y >nul
if errorlevel 1 goto not_copied
echo clfx is installed in "%target%".
echo Start GIMP 3, and look under Filters, OpenCL.
pause
exit /b 0

:not_unpacked
echo First extract the whole zip: right-click it, and choose Extract All.
goto failed

:not_copied
echo The files cannot be copied to "%target%".

:failed
echo clfx was not installed.
pause
exit /b 1
