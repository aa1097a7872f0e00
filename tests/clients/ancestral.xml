<?xml version="1.0"?>
<!-- Samples ancestral states and Markov jumps on a fixed tree. ancestral.sh puts in the data. -->
<beast>
  <taxa id="taxa">
    <!-- TAXA -->
  </taxa>
  <alignment id="alignment" dataType="nucleotide">
    <!-- SEQUENCES -->
  </alignment>
  <patterns id="patterns" unique="false"><alignment idref="alignment"/></patterns>
  <newick id="start" usingDates="false" usingHeights="true">
    <!-- TREE -->
  </newick>
  <treeModel id="tree">
    <newick idref="start"/>
    <rootHeight><parameter id="rootHeight"/></rootHeight>
    <nodeHeights internalNodes="true"><parameter id="heights"/></nodeHeights>
  </treeModel>

  <HKYModel id="hky">
    <frequencies>
      <frequencyModel dataType="nucleotide">
        <frequencies><parameter value="0.25 0.25 0.25 0.25"/></frequencies>
      </frequencyModel>
    </frequencies>
    <kappa><parameter id="kappa" value="1.1" lower="0"/></kappa>
  </HKYModel>
  <siteModel id="sites">
    <substitutionModel><HKYModel idref="hky"/></substitutionModel>
    <gammaShape gammaCategories="4"><parameter value="2"/></gammaShape>
  </siteModel>
  <markovJumpsTreeLikelihood id="data" stateTagName="states">
    <patterns idref="patterns"/>
    <treeModel idref="tree"/>
    <siteModel idref="sites"/>
    <HKYModel idref="hky"/>
    <parameter id="jumps" value="0 1 1 1  1 0 1 1  1 1 0 1  1 1 1 0"/>
  </markovJumpsTreeLikelihood>

  <operators id="operators">
    <scaleOperator scaleFactor="0.95" weight="1"><parameter idref="kappa"/></scaleOperator>
  </operators>
  <mcmc id="mcmc" chainLength="10" fullEvaluation="0">
    <posterior id="posterior">
      <prior>
        <exponentialPrior mean="2" offset="0"><parameter idref="kappa"/></exponentialPrior>
      </prior>
      <likelihood><markovJumpsTreeLikelihood idref="data"/></likelihood>
    </posterior>
    <operators idref="operators"/>
    <log logEvery="5" fileName="trace.log">
      <posterior idref="posterior"/>
      <markovJumpsTreeLikelihood idref="data"/>
    </log>
    <logTree logEvery="5" nexusFormat="true" fileName="states.trees">
      <treeModel idref="tree"/>
      <trait name="states" tag="states"><markovJumpsTreeLikelihood idref="data"/></trait>
    </logTree>
  </mcmc>
</beast>
