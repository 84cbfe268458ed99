import "std/seti" as seti;
seti::workload(1.65)
