RUN: printf one > %t && %{run} grep one %t && printf two > %t && %{run} grep two %t
RUN: %{run} grep two %t
RUN: false || printf three > %t
RUN: %{run} grep three %t
