PFRMAT TS
TARGET T0000
MODEL 1
PARENT N/A
ATOM      1  N   SER A   1       0.000   0.000   0.000  1.00  0.00           N
ATOM      2  CA  SER A   1       1.458   0.000   0.000  1.00  0.00           C
ATOM      3  C   SER A   1       2.009   0.711   1.231  1.00  0.00           C
ATOM      4  O   SER A   1       2.970   0.250   1.848  1.00  0.00           O
ATOM      5  N   ASP A   2       1.395   1.836   1.584  1.00  0.00           N
ATOM      6  CA  ASP A   2       1.823   2.612   2.741  1.00  0.00           C
ATOM      7  C   ASP A   2       1.686   1.805   4.028  1.00  0.00           C
ATOM      8  O   ASP A   2       2.563   1.839   4.890  1.00  0.00           O
ATOM      9  N   LEU A   3       0.579   1.080   4.150  1.00  0.00           N
ATOM     10  CA  LEU A   3       0.324   0.264   5.331  1.00  0.00           C
ATOM     11  C   LEU A   3       1.385  -0.820   5.492  1.00  0.00           C
ATOM     12  O   LEU A   3       1.856  -1.082   6.598  1.00  0.00           O
TER
HETATM   13  O   HOH A 101       9.000   9.000   9.000
ENDMDL
MODEL 2
ATOM      1  N   SER A   1       0.000   0.000   0.000  1.00  0.00           N
ATOM      2  CA  SER A   1       1.458   0.000   0.000  1.00  0.00           C
ATOM      3  C   SER A   1       2.009   0.711   1.231  1.00  0.00           C
ATOM      4  O   SER A   1       2.970   0.250   1.848  1.00  0.00           O
ATOM      5  N   MSE A   2       1.395   1.836   1.584  1.00  0.00           N
ATOM      6  CA  MSE A   2       1.823   2.612   2.741  1.00  0.00           C
ATOM      7  C   MSE A   2       1.686   1.805   4.028  1.00  0.00           C
ATOM      8  O   MSE A   2       2.563   1.839   4.890  1.00  0.00           O
ATOM      9  N   LEU A   3       0.579   1.080   4.150  1.00  0.00           N
ATOM     10  CA  LEU A   3       0.324   0.264   5.331  1.00  0.00           C
ATOM     11  C   LEU A   3       1.385  -0.820   5.492  1.00  0.00           C
ATOM     12  O   LEU A   3       1.856  -1.082   6.598  1.00  0.00           O
END
