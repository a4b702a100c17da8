<?xml version="1.0"?>
<opencv_storage>
<cascade type_id="opencv-cascade-classifier">
  <stageType>BOOST</stageType>
  <featureType>HAAR</featureType>
  <height>12</height>
  <width>20</width>
  <featureParams>
    <maxCatCount>0</maxCatCount></featureParams>
  <stages>
    <_>
      <stageThreshold>-0.25</stageThreshold>
      <weakClassifiers>
        <_>
          <internalNodes>0 -1 0 1.5e-02</internalNodes>
          <leafValues>-0.75 0.5</leafValues></_></weakClassifiers></_>
    <_>
      <stageThreshold>0.125</stageThreshold>
      <weakClassifiers>
        <_>
          <internalNodes>0 1 1 -3.25e-03 -1 -2 2 0.001</internalNodes>
          <leafValues>-1. 0.375 0.875</leafValues></_></weakClassifiers></_></stages>
  <features>
    <_>
      <rects>
        <_>2 2 16 8 -1.</_>
        <_>10 2 8 8 2.</_></rects></_>
    <_>
      <rects>
        <_>6 1 6 4 -1.</_>
        <_>6 1 3 4 2.</_></rects>
      <tilted>1</tilted></_>
    <_>
      <rects>
        <_>0 0 8 12 -1.</_>
        <_>0 0 4 6 2.</_>
        <_>4 6 4 6 2.</_></rects>
      <tilted>0</tilted></_></features></cascade>
</opencv_storage>
