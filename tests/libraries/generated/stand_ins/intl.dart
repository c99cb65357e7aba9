// The generated client names this, and the API has no dates.

class DateFormat {
  DateFormat(String pattern);
}
