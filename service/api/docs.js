// With no validatorUrl, Swagger UI would send this server's address to an outside validator.
SwaggerUIBundle({ url: "/openapi.json", dom_id: "#docs", validatorUrl: null, deepLinking: true });
