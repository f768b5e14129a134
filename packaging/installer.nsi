; Installs for the current user, so it needs no administrator. build.py defines VERSION, FOLDER, ICON and INSTALLER.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include MUI2.nsh

!define WINDOW "$INSTDIR\samewise-window.exe"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Samewise"
; This folder is on every user's PATH already, so the PATH itself need not be rewritten.
!define COMMAND "$LOCALAPPDATA\Microsoft\WindowsApps\samewise.cmd"

Name "Samewise"
OutFile "${INSTALLER}"
InstallDir "$LOCALAPPDATA\Programs\Samewise"

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "Samewise"
VIAddVersionKey FileDescription "Samewise installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "The Samewise maintainers"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Samewise will be removed. Your stores, workspaces and preferences will stay."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program's file cannot be opened for writing.
!macro WaitUntilClosed program
  ${DoWhile} ${FileExists} "${program}"
    ClearErrors
    FileOpen $0 "${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Close Samewise, then try again." /SD IDCANCEL IDCANCEL`
      Abort
    ${EndIf}
  ${Loop}
!macroend

; Only what the installer put there, in case the user keeps files beside it.
!macro RemoveProgram
  !insertmacro WaitUntilClosed "${WINDOW}"
  !insertmacro WaitUntilClosed "$INSTDIR\samewise.exe"
  RMDir /r "$INSTDIR\_internal"
  Delete "${WINDOW}"
  Delete "$INSTDIR\samewise.exe"
  Delete "$INSTDIR\THIRD-PARTY-LICENCES.txt"
!macroend

!macro RefreshAssociations
  System::Call 'shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)'
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Samewise.lnk" "${WINDOW}"

  CreateDirectory "$LOCALAPPDATA\Microsoft\WindowsApps"
  FileOpen $0 "${COMMAND}" w
  ; The variable, because a batch file cannot spell every user's name.
  FileWrite $0 '@"%LOCALAPPDATA%\Programs\Samewise\samewise.exe" %*$\r$\n'
  FileClose $0

  WriteRegStr HKCU "Software\Classes\.samewise" "" "Samewise.Store"
  WriteRegStr HKCU "Software\Classes\Samewise.Store" "" "Samewise store"
  WriteRegStr HKCU "Software\Classes\Samewise.Store\DefaultIcon" "" '"${WINDOW}",0'
  WriteRegStr HKCU "Software\Classes\Samewise.Store\shell\open\command" "" '"${WINDOW}" "%1"'
  !insertmacro RefreshAssociations

  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Samewise"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "${WINDOW}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Samewise.lnk"
  Delete "${COMMAND}"
  DeleteRegKey HKCU "Software\Classes\.samewise"
  DeleteRegKey HKCU "Software\Classes\Samewise.Store"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  !insertmacro RefreshAssociations
SectionEnd
