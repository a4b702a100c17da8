<?xml version="1.0"?>
<opencv_storage>
<sample type_id="opencv-haar-classifier">
  <size>20 12</size>
  <stages>
    <_>
      <trees>
        <_>
          <_>
            <feature>
              <rects>
                <_>2 2 16 8 -1.</_>
                <_>10 2 8 8 2.</_></rects>
              <tilted>0</tilted></feature>
            <threshold>1.5e-002</threshold>
            <left_val>-0.75</left_val>
            <right_val>0.5</right_val></_></_></trees>
      <stage_threshold>-0.25</stage_threshold>
      <parent>-1</parent>
      <next>-1</next></_>
    <_>
      <trees>
        <_>
          <_>
            <feature>
              <rects>
                <_>6 1 6 4 -1.</_>
                <_>6 1 3 4 2.</_></rects>
              <tilted>1</tilted></feature>
            <threshold>-3.25e-003</threshold>
            <left_val>-1.</left_val>
            <right_node>1</right_node></_>
          <_>
            <feature>
              <rects>
                <_>0 0 8 12 -1.</_>
                <_>0 0 4 6 2.</_>
                <_>4 6 4 6 2.</_></rects>
              <tilted>0</tilted></feature>
            <threshold>0.001</threshold>
            <left_val>0.375</left_val>
            <right_val>0.875</right_val></_></_></trees>
      <stage_threshold>0.125</stage_threshold>
      <parent>0</parent>
      <next>-1</next></_></stages></sample>
</opencv_storage>
