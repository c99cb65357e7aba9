// As much of package:http as the generated client uses, so that the test needs only the Dart SDK.

import 'dart:convert';
import 'dart:io';

class Client {
  final _http = HttpClient();

  Future<Response> send(AbortableRequest request) async {
    final sending = await _http.openUrl(request.method, request.url);
    request.headers.forEach(sending.headers.set);
    sending.contentLength = request.bodyBytes.length;
    sending.add(request.bodyBytes);
    final reply = await sending.close();
    final bytes = await reply.expand((chunk) => chunk).toList();
    return Response(reply.statusCode, {'content-type': '${reply.headers.contentType}'}, bytes);
  }

  void close() => _http.close();
}

class AbortableRequest {
  AbortableRequest(this.method, this.url, {Future<void>? abortTrigger});

  final String method;
  final Uri url;
  final headers = <String, String>{};
  List<int> bodyBytes = [];

  set body(String text) => bodyBytes = utf8.encode(text);

  // The API has no forms and no uploads, so these are only compiled.
  dynamic bodyFields, fields, files, sink, contentLength, length, finalize;
}

typedef AbortableStreamedRequest = AbortableRequest;
typedef AbortableMultipartRequest = AbortableRequest;
typedef MultipartRequest = AbortableRequest;
typedef MultipartFile = AbortableRequest;

class Response {
  Response(this.statusCode, this.headers, this.bodyBytes);

  final int statusCode;
  final Map<String, String> headers;
  final List<int> bodyBytes;

  String get body => utf8.decode(bodyBytes);

  static Future<Response> fromStream(Response response) async => response;
}

class ClientException implements Exception {}
