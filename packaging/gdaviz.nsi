; The Windows installer. windows.py gathers FILES and runs this. All of it is for the present user alone.
Unicode true
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
Name "gdaviz"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\gdaviz"

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\gdaviz"
!define PROGRAM "$INSTDIR\runtime\pythonw.exe"
!define ARGUMENTS "-m gdaviz.cli.windowed"
!define ICON "$INSTDIR\runtime\gdaviz.ico"
!define MUI_ICON "${FILES}/runtime/gdaviz.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs gdaviz ${VERSION} for you alone. It needs no administrator and no Python."
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!define MUI_FINISHPAGE_RUN_PARAMETERS "${ARGUMENTS}"
!include MUI2.nsh
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Only gdaviz's own two folders are ever removed, and never while it runs.
!macro RemoveProgram
  ${If} ${FileExists} "$INSTDIR\runtime\gdaviz.ico"
    ${Do}
      Delete "${PROGRAM}"
      ${IfNot} ${FileExists} "${PROGRAM}"
        ${Break}
      ${EndIf}
      MessageBox MB_RETRYCANCEL "gdaviz is open. Close it, then choose Retry." /SD IDCANCEL IDRETRY +2
      Abort
    ${Loop}
    RMDir /r "$INSTDIR\runtime"
    RMDir /r "$INSTDIR\licences"
  ${EndIf}
!macroend

!macro Associate SUFFIX KIND TITLE
  WriteRegStr HKCU "Software\Classes\${SUFFIX}" "" "${KIND}"
  WriteRegStr HKCU "Software\Classes\${KIND}" "" "${TITLE}"
  WriteRegStr HKCU "Software\Classes\${KIND}\DefaultIcon" "" "${ICON}"
  WriteRegStr HKCU "Software\Classes\${KIND}\shell\open" "FriendlyAppName" "gdaviz"
  WriteRegStr HKCU "Software\Classes\${KIND}\shell\open\command" "" '"${PROGRAM}" ${ARGUMENTS} "%1"'
!macroend

!macro Dissociate SUFFIX KIND
  DeleteRegKey HKCU "Software\Classes\${SUFFIX}"
  DeleteRegKey HKCU "Software\Classes\${KIND}"
!macroend

!macro TellExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${FILES}/*"
  FileOpen $0 "$INSTDIR\gdaviz.cmd" w
  FileWrite $0 '@"%~dp0runtime\python.exe" -m gdaviz %*$\r$\n'
  FileClose $0
  WriteUninstaller "$INSTDIR\uninstall.exe"

  SetOutPath "$DOCUMENTS" ; where the shortcut starts, so that no work is saved among the program's files
  CreateShortcut "$SMPROGRAMS\gdaviz.lnk" "${PROGRAM}" "${ARGUMENTS}" "${ICON}"
  !insertmacro Associate ".gdaviz" "gdaviz.scene" "gdaviz scene"
  !insertmacro Associate ".gdalesson" "gdaviz.lesson" "gdaviz lesson"
  !insertmacro TellExplorer

  WriteRegStr HKCU "${ENTRY}" "DisplayName" "gdaviz"
  WriteRegStr HKCU "${ENTRY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" "DisplayIcon" "${ICON}"
  WriteRegStr HKCU "${ENTRY}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${ENTRY}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${ENTRY}" "EstimatedSize" ${KILOBYTES}
  WriteRegDWORD HKCU "${ENTRY}" "NoModify" 1
  WriteRegDWORD HKCU "${ENTRY}" "NoRepair" 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\gdaviz.cmd"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\gdaviz.lnk"
  !insertmacro Dissociate ".gdaviz" "gdaviz.scene"
  !insertmacro Dissociate ".gdalesson" "gdaviz.lesson"
  !insertmacro TellExplorer
  DeleteRegKey HKCU "${ENTRY}"
SectionEnd
