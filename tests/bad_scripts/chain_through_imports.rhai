import "lib/study" as study;

study::describe([])
