// Starts /docs. The bundled Swagger UI 4 refuses OpenAPI 3.1, so it is given the same document in 3.0's terms.

function asVersion30(_, node) {
  if (node?.constructor !== Object) return node;
  const isNull = (each) => each === "null" || each.type === "null";
  if (Array.isArray(node.type)) {
    return asVersion30(_, {
      ...node,
      type: node.type.find((each) => !isNull(each)),
      nullable: node.type.some(isNull),
    });
  }
  if (node.anyOf?.length === 2 && node.anyOf.some(isNull)) {
    const { anyOf, ...rest } = node;
    return { ...rest, allOf: anyOf.filter((each) => !isNull(each)), nullable: true };
  }
  if (Array.isArray(node.examples)) {
    const { examples, ...rest } = node;
    return { ...rest, example: examples[0] };
  }
  return node;
}

fetch("/openapi.json")
  .then((response) => response.text())
  .then((text) => {
    const spec = { ...JSON.parse(text, asVersion30), openapi: "3.0.3" };
    // With no validatorUrl, Swagger UI would send this server's address to an outside validator.
    SwaggerUIBundle({ spec, dom_id: "#docs", validatorUrl: null, deepLinking: true });
  });
