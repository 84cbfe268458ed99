import "std/policy" as policy;
