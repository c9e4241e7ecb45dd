defaults:
  credit: Its OpenML page names the authors; curated by Erickson and others 2025 (TabArena)
  # TabArena-Lite scores repeat 0, fold 0 alone.
  upstream: {first_splits: 1}

suites:
  # From the fewest rows to the most.
  tabarena-all: [blood-transfusion-service-center, diabetes, anneal, QSAR_fish_toxicity, credit-g,
    maternal_health_risk, concrete_compressive_strength, qsar-biodeg, healthcare_insurance_expenses,
    website_phishing, Fitness_Club, airfoil_self_noise, Another-Dataset-on-used-Fiat-500, MIC,
    Is-this-a-good-customer, Marketing_Campaign, hazelnut-spread-contaminant-detection, seismic-bumps,
    splice, Bioresponse, hiva_agnostic, students_dropout_and_academic_success, churn, QSAR-TID-11,
    polish_companies_bankruptcy, wine_quality, taiwanese_bankruptcy_prediction, NATICUSdroid,
    coil2000_insurance_policies, Bank_Customer_Churn, heloc, jm1, E-CommereShippingData,
    online_shoppers_intention, in_vehicle_coupon_recommendation, miami_housing,
    HR_Analytics_Job_Change_of_Data_Scientists, houses, superconductivity, credit_card_clients_default,
    Amazon_employee_access, bank-marketing, Food_Delivery_Time, physiochemical_protein, kddcup09_appetency,
    diamonds, Diabetes130US, APSFailure, SDSS17, customer_satisfaction_in_airline, GiveMeSomeCredit]
  # Those on which the forest has been compared with the authors'.
  tabarena-checked: [blood-transfusion-service-center, diabetes, anneal, QSAR_fish_toxicity,
    maternal_health_risk, concrete_compressive_strength, qsar-biodeg, healthcare_insurance_expenses,
    website_phishing, Fitness_Club, airfoil_self_noise, Another-Dataset-on-used-Fiat-500, seismic-bumps,
    churn, wine_quality, Bank_Customer_Churn]

sets:
  blood-transfusion-service-center:
    {kind: binary, published: {N: 748}, upstream: {openml_task: 363621}, licence: "CC BY 4.0"}
  diabetes:
    {kind: binary, published: {N: 768}, upstream: {openml_task: 363629}, licence: "CC0: Public Domain"}
  anneal:
    {kind: multiclass, published: {N: 898}, upstream: {openml_task: 363614}, licence: "CC BY 4.0"}
  QSAR_fish_toxicity:
    {kind: regression, published: {N: 907}, upstream: {openml_task: 363698}, licence: "CC BY 4.0"}
  credit-g:
    {kind: binary, published: {N: 1000}, upstream: {openml_task: 363626}, licence: "CC BY 4.0"}
  maternal_health_risk:
    {kind: multiclass, published: {N: 1014}, upstream: {openml_task: 363685}, licence: "CC BY 4.0"}
  concrete_compressive_strength:
    {kind: regression, published: {N: 1030}, upstream: {openml_task: 363625}, licence: "CC BY 4.0"}
  qsar-biodeg:
    {kind: binary, published: {N: 1054}, upstream: {openml_task: 363696}, licence: "CC BY 4.0"}
  healthcare_insurance_expenses:
    {kind: regression, published: {N: 1338}, upstream: {openml_task: 363675}, licence: "Database Contents License (DbCL) v1.0"}
  website_phishing:
    {kind: multiclass, published: {N: 1353}, upstream: {openml_task: 363707}, licence: "CC BY 4.0"}
  Fitness_Club:
    {kind: binary, published: {N: 1500}, upstream: {openml_task: 363671}, licence: "Public Domain"}
  airfoil_self_noise:
    {kind: regression, published: {N: 1503}, upstream: {openml_task: 363612}, licence: "CC BY 4.0"}
  Another-Dataset-on-used-Fiat-500:
    {kind: regression, published: {N: 1538}, upstream: {openml_task: 363615}, licence: "CC0: Public Domain"}
  MIC:
    {kind: multiclass, published: {N: 1699}, upstream: {openml_task: 363711}, licence: "CC BY 4.0"}
  Is-this-a-good-customer:
    {kind: binary, published: {N: 1723}, upstream: {openml_task: 363682}, licence: "CC0: Public Domain"}
  Marketing_Campaign:
    {kind: binary, published: {N: 2240}, upstream: {openml_task: 363684}, licence: "Public"}
  hazelnut-spread-contaminant-detection:
    {kind: binary, published: {N: 2400}, upstream: {openml_task: 363674}, licence: "CC BY-SA"}
  seismic-bumps:
    {kind: binary, published: {N: 2584}, upstream: {openml_task: 363700}, licence: "CC BY 4.0"}
  splice:
    {kind: multiclass, published: {N: 3190}, upstream: {openml_task: 363702}, licence: "CC BY 4.0"}
  Bioresponse:
    {kind: binary, published: {N: 3751}, upstream: {openml_task: 363620}, licence: "Public Domain"}
  hiva_agnostic:
    {kind: multiclass, published: {N: 3845}, upstream: {openml_task: 363677}, licence: "Public"}
  students_dropout_and_academic_success:
    {kind: multiclass, published: {N: 4424}, upstream: {openml_task: 363704}, licence: "CC BY 4.0"}
  churn:
    {kind: binary, published: {N: 5000}, upstream: {openml_task: 363623}, licence: "MIT License"}
  QSAR-TID-11:
    {kind: regression, published: {N: 5742}, upstream: {openml_task: 363697}, licence: "Public"}
  polish_companies_bankruptcy:
    {kind: binary, published: {N: 5910}, upstream: {openml_task: 363694}, licence: "CC BY 4.0"}
  wine_quality:
    {kind: regression, published: {N: 6497}, upstream: {openml_task: 363708}, licence: "CC BY 4.0"}
  taiwanese_bankruptcy_prediction:
    {kind: binary, published: {N: 6819}, upstream: {openml_task: 363706}, licence: "CC BY 4.0"}
  NATICUSdroid:
    {kind: binary, published: {N: 7491}, upstream: {openml_task: 363689}, licence: "CC BY 4.0"}
  coil2000_insurance_policies:
    {kind: binary, published: {N: 9822}, upstream: {openml_task: 363624}, licence: "CC BY 4.0"}
  Bank_Customer_Churn:
    {kind: binary, published: {N: 10000}, upstream: {openml_task: 363619}, licence: "Public"}
  heloc:
    {kind: binary, published: {N: 10459}, upstream: {openml_task: 363676}, licence: "Public"}
  jm1:
    {kind: binary, published: {N: 10885}, upstream: {openml_task: 363712}, licence: "Public Domain"}
  E-CommereShippingData:
    {kind: binary, published: {N: 10999}, upstream: {openml_task: 363632}, licence: "Public Domain"}
  online_shoppers_intention:
    {kind: binary, published: {N: 12330}, upstream: {openml_task: 363691}, licence: "CC BY 4.0"}
  in_vehicle_coupon_recommendation:
    {kind: binary, published: {N: 12684}, upstream: {openml_task: 363681}, licence: "CC BY 4.0"}
  miami_housing:
    {kind: regression, published: {N: 13776}, upstream: {openml_task: 363686}, licence: "CC BY-NC-SA"}
  HR_Analytics_Job_Change_of_Data_Scientists:
    {kind: binary, published: {N: 19158}, upstream: {openml_task: 363679}, licence: "CC0: Public Domain"}
  houses:
    {kind: regression, published: {N: 20640}, upstream: {openml_task: 363678}, licence: "Public"}
  superconductivity:
    {kind: regression, published: {N: 21263}, upstream: {openml_task: 363705}, licence: "CC BY 4.0"}
  credit_card_clients_default:
    {kind: binary, published: {N: 30000}, upstream: {openml_task: 363627}, licence: "CC BY 4.0"}
  Amazon_employee_access:
    {kind: binary, published: {N: 32769}, upstream: {openml_task: 363613}, licence: "Public Domain"}
  bank-marketing:
    {kind: binary, published: {N: 45211}, upstream: {openml_task: 363618}, licence: "CC BY 4.0"}
  Food_Delivery_Time:
    {kind: regression, published: {N: 45451}, upstream: {openml_task: 363672}, licence: "Database Contents License (DbCL) v1.0"}
  physiochemical_protein:
    {kind: regression, published: {N: 45730}, upstream: {openml_task: 363693}, licence: "CC BY 4.0"}
  kddcup09_appetency:
    {kind: binary, published: {N: 50000}, upstream: {openml_task: 363683}, licence: "Public"}
  diamonds:
    {kind: regression, published: {N: 53940}, upstream: {openml_task: 363631}, licence: "MIT License"}
  Diabetes130US:
    {kind: binary, published: {N: 71518}, upstream: {openml_task: 363630}, licence: "CC BY 4.0"}
  APSFailure:
    {kind: binary, published: {N: 76000}, upstream: {openml_task: 363616}, licence: "CC BY 4.0"}
  SDSS17:
    {kind: multiclass, published: {N: 78053}, upstream: {openml_task: 363699}, licence: "Public Domain"}
  customer_satisfaction_in_airline:
    {kind: binary, published: {N: 129880}, upstream: {openml_task: 363628}, licence: "CC0: Public Domain"}
  GiveMeSomeCredit:
    {kind: binary, published: {N: 150000}, upstream: {openml_task: 363673}, licence: "Public"}
