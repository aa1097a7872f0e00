<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE beast [<!ENTITY start "ACGTAC">]>
<beast version="2.7">
  <data id="apes" spec="Alignment">
    <sequence id="s1" taxon="Homo_sapiens" totalcount="4" value="&start;GTACGTRY-?ACGT"/>
    <sequence taxon="Pan">&start;CTACGTACGTACGA</sequence>
    <input name="sequence" spec="Sequence" taxon="Gorilla" value="ACGAACGTNN GTACGT--GT"/>
    <sequence taxon='Pongo' value='TCGTACGTACGGACGTACGT'/>
    <userDataType spec="beast.base.evolution.datatype.Nucleotide"/>
  </data>
</beast>
