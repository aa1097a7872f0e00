<!-- A short chain under HKY with invariant sites and four rate categories. beast2.sh puts in the data. -->
<beast version="2.7" namespace="beast.base.inference:beast.base.inference.operator:beast.base.inference.parameter:beast.base.evolution.alignment:beast.base.evolution.likelihood:beast.base.evolution.operator:beast.base.evolution.sitemodel:beast.base.evolution.substitutionmodel:beast.base.evolution.tree">
  <data id="alignment" dataType="nucleotide">
    <!-- SEQUENCES -->
  </data>

  <run spec="MCMC" chainLength="1000">
    <state>
      <stateNode spec="RealParameter" id="kappa" value="2" lower="0.1" upper="50"/>
      <stateNode spec="RealParameter" id="shape" value="0.8" lower="0.1" upper="10"/>
      <stateNode spec="TreeParser" id="tree" taxa="@alignment" IsLabelledNewick="true"
          newick="(((ash:0.1,birch:0.1):0.1,(cedar:0.15,elm:0.15):0.05):0.1,((fir:0.05,oak:0.05):0.2,pine:0.25):0.05)"/>
    </state>

    <distribution spec="TreeLikelihood" id="likelihood" data="@alignment" tree="@tree">
      <siteModel spec="SiteModel" gammaCategoryCount="4" shape="@shape" proportionInvariant="0.2">
        <substModel spec="HKY" kappa="@kappa">
          <frequencies spec="Frequencies" frequencies="0.3 0.2 0.15 0.35"/>
        </substModel>
      </siteModel>
    </distribution>

    <operator spec="ScaleOperator" parameter="@kappa" scaleFactor="0.75" weight="1"/>
    <operator spec="ScaleOperator" parameter="@shape" scaleFactor="0.75" weight="1"/>
    <operator spec="Uniform" tree="@tree" weight="3"/>
    <operator spec="Exchange" tree="@tree" isNarrow="true" weight="3"/>

    <logger logEvery="100" fileName="trace.log"><log idref="likelihood"/></logger>
  </run>
</beast>
