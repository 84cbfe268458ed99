let up = param("up", 0.9, "The availability");
record("up", up, #{ unit: "share" });
check("availability must be at least 99%", up >= 0.99);
