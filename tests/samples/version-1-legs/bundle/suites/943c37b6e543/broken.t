RUN: false && %{run} true
