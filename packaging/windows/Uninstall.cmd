@echo off
rem Removes clfx and its cache for this user. Presets and looks stay.
rem Paths stay in quotes and out of brackets: a user's name may hold any character.
setlocal DisableDelayedExpansion
set "data=%LOCALAPPDATA%"
if defined XDG_DATA_HOME set "data=%XDG_DATA_HOME%"
set "target=%data%\gegl-0.4\plug-ins\clfx"
set "cache=%LOCALAPPDATA%\Microsoft\Windows\INetCache"
if defined XDG_CACHE_HOME set "cache=%XDG_CACHE_HOME%"
set "status=1"

rem Windows does not delete a module that is loaded, so nothing changes while GIMP runs.
if exist "%target%\clfx-gegl.dll" del /f "%target%\clfx-gegl.dll" >nul 2>&1
if exist "%target%\clfx-gegl.dll" goto in_use

rem The helper stays for a while after GIMP, and its file is free only once it has ended.
set "tries="
:remove
if exist "%target%" rmdir /s /q "%target%" >nul 2>&1
if not exist "%target%" goto removed
if "%tries%"=="....." goto stuck
set "tries=%tries%."
taskkill /f /im clfx-helper.exe >nul 2>&1
timeout /t 1 /nobreak >nul 2>&1
goto remove

:removed
if "%~1"=="/for-install" exit /b 0
if exist "%cache%\clfx" rmdir /s /q "%cache%\clfx" >nul 2>&1
echo clfx is removed. Your presets and looks stay.
set "status=0"
goto end

:in_use
echo GIMP is using clfx. Close GIMP, and try again.
goto end

:stuck
echo The folder "%target%" cannot be removed. Restart Windows, and try again.

:end
if not "%~1"=="/for-install" pause
exit /b %status%
