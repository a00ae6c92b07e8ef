@echo off
rem Installs clfx for this user, in place of any other version.
rem Paths stay in quotes and out of brackets: a user's name may hold any character.
setlocal DisableDelayedExpansion
if not exist "%~dp0clfx\clfx-gegl.dll" goto not_unpacked
set "data=%LOCALAPPDATA%"
if defined XDG_DATA_HOME set "data=%XDG_DATA_HOME%"
set "target=%data%\gegl-0.4\plug-ins\clfx"

pushd "%~dp0"
call .\Uninstall.cmd /for-install
if errorlevel 1 goto failed

rem The module comes last, so that GIMP finds either all of it or nothing.
mkdir "%target%"
for /d %%L in (clfx\locale\*) do call :copy_language %%~nxL
copy /b clfx\clfx-helper.exe "%target%\clfx-helper.exe" >nul
if errorlevel 1 goto not_copied
copy /b clfx\clfx-gegl.dll "%target%\clfx-gegl.dll" >nul
if errorlevel 1 goto not_copied
echo clfx is installed in "%target%".
echo Start GIMP 3, and look under Filters, OpenCL.
pause
exit /b 0

:copy_language
mkdir "%target%\locale\%1\LC_MESSAGES"
copy /b clfx\locale\%1\LC_MESSAGES\clfx.mo "%target%\locale\%1\LC_MESSAGES\clfx.mo" >nul
exit /b

:not_unpacked
echo First extract the whole zip: right-click it, and choose Extract All.
goto failed

:not_copied
echo The files cannot be copied to "%target%".

:failed
echo clfx was not installed.
pause
exit /b 1
