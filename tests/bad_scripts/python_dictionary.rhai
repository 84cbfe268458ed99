let lab = { nodes: 60 };
