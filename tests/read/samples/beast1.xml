<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<beast>
  <taxa id="taxa">
    <taxon id="Homo_sapiens"/><taxon id="Pan"/><taxon id="Gorilla"/><taxon id="Pongo"/>
  </taxa>
  <alignment id="alignment" dataType="nucleotide">
    <sequence>
      <taxon idref="Homo_sapiens"/>
      ACGTACGTAC <!-- 10 -->
      GTRY-?ACGT
    </sequence>
    <sequence><taxon idref="Pan"/>ACGTACCTACGTACGTACGA</sequence>
    <sequence><taxon idref="Gorilla"/><![CDATA[ACGAACGTNNGTACGT--GT]]></sequence>
    <sequence><taxon idref="Pongo"/>TCGTACGTACGGACGTACGT</sequence>
  </alignment>
  <patterns id="patterns"><alignment idref="alignment"/></patterns>
</beast>
