<?xml version="1.0"?>
<!-- A short chain under HKY with four rate categories. beast.sh puts in the data. -->
<beast>
  <taxa id="taxa">
    <!-- TAXA -->
  </taxa>
  <alignment id="alignment" dataType="nucleotide">
    <!-- SEQUENCES -->
  </alignment>
  <patterns id="patterns"><alignment idref="alignment"/></patterns>

  <constantSize id="population" units="years">
    <populationSize><parameter value="0.1"/></populationSize>
  </constantSize>
  <coalescentSimulator id="start">
    <taxa idref="taxa"/>
    <constantSize idref="population"/>
  </coalescentSimulator>
  <treeModel id="tree">
    <coalescentTree idref="start"/>
    <rootHeight><parameter id="rootHeight"/></rootHeight>
    <nodeHeights internalNodes="true"><parameter id="heights"/></nodeHeights>
  </treeModel>

  <HKYModel id="hky">
    <frequencies>
      <frequencyModel dataType="nucleotide">
        <frequencies><parameter value="0.3 0.2 0.15 0.35"/></frequencies>
      </frequencyModel>
    </frequencies>
    <kappa><parameter id="kappa" value="2" lower="0"/></kappa>
  </HKYModel>
  <siteModel id="sites">
    <substitutionModel><HKYModel idref="hky"/></substitutionModel>
    <gammaShape gammaCategories="4"><parameter id="shape" value="0.8" lower="0"/></gammaShape>
  </siteModel>
  <treeLikelihood id="data" useAmbiguities="true">
    <patterns idref="patterns"/>
    <treeModel idref="tree"/>
    <siteModel idref="sites"/>
  </treeLikelihood>

  <operators id="operators">
    <scaleOperator scaleFactor="0.75" weight="1"><parameter idref="kappa"/></scaleOperator>
    <scaleOperator scaleFactor="0.75" weight="1"><parameter idref="shape"/></scaleOperator>
    <scaleOperator scaleFactor="0.75" weight="1"><parameter idref="rootHeight"/></scaleOperator>
    <uniformOperator weight="3"><parameter idref="heights"/></uniformOperator>
    <narrowExchange weight="3"><treeModel idref="tree"/></narrowExchange>
  </operators>
  <mcmc id="mcmc" chainLength="1000">
    <posterior id="posterior">
      <prior>
        <exponentialPrior mean="1" offset="0"><parameter idref="rootHeight"/></exponentialPrior>
        <exponentialPrior mean="2" offset="0"><parameter idref="kappa"/></exponentialPrior>
        <exponentialPrior mean="1" offset="0"><parameter idref="shape"/></exponentialPrior>
      </prior>
      <likelihood><treeLikelihood idref="data"/></likelihood>
    </posterior>
    <operators idref="operators"/>
    <log logEvery="100" fileName="trace.log"><treeLikelihood idref="data"/></log>
  </mcmc>
</beast>
