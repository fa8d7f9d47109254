<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">
  <sheetViews>
    <sheetView workbookViewId="0"><pane xSplit="2" ySplit="1" topLeftCell="C2" activePane="bottomRight" state="frozen"/></sheetView>
  </sheetViews>
  <sheetFormatPr defaultColWidth="18" defaultRowHeight="15"/>
  <sheetData>{rows}</sheetData>
</worksheet>
