import "std/seti" as seti;
seti.clusters()
