params:
  catch2_flags: ""
  gtest_flags: ""
features:
  catch2-v2: {exists: /usr/include/catch2/catch.hpp}
  catch2-v3: {exists: /usr/include/catch2/catch_test_macros.hpp}
substitutions:
  "%{fake}": "%S/Inputs/fake-gtest"
  "%{verdicts}": "%{python} %S/Inputs/verdicts.py"
  "%{catch2-flags}": ${catch2_flags}
  "%{gtest-flags}": ${gtest_flags}
when:
  - param: catch2_flags
    then: {features: {catch2-v2: false, catch2-v3: true}}
    else:
      when:
        - if: catch2-v3
          then: {substitutions: {"%{catch2-flags}": -lCatch2Main -lCatch2}}
        - if: catch2-v2
          then: {substitutions: {"%{catch2-flags}": -DCATCH_CONFIG_MAIN}}
        - if: catch2-v2
          exists: /usr/lib/libCatch2WithMain.a
          then: {substitutions: {"%{catch2-flags}": -lCatch2WithMain}}
