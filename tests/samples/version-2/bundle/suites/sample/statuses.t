RUN: false && %{run} false || %{run} true
