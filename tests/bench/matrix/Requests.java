import java.nio.file.Path;
import java.util.SplittableRandom;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.StackTrace;

/** Requests MEGABYTES FILE: has the JVM record about that much of a web service's own events. */
public class Requests {
  private static final String[] SERVICES = {"catalogue", "cart", "search", "checkout", "accounts"};
  private static final String[] KINDS = {"items", "orders", "users", "baskets"};
  private static final int REQUESTS_IN_A_MEGABYTE = 11_000;

  @StackTrace(false)
  abstract static class Step extends Event {
    String service;
    String path;
    long span;
    long duration_us;

    void tell(String ofService, String ofPath, SplittableRandom random) {
      service = ofService;
      path = ofPath;
      span = random.nextInt(1_500_000);
      duration_us = random.nextInt(20_000);
      commit();
    }
  }

  @Name("start")
  static class Start extends Step {}

  @Name("end")
  static class End extends Step {}

  public static void main(String[] arguments) throws Exception {
    SplittableRandom random = new SplittableRandom(1);
    try (Recording recording = new Recording()) {
      recording.start();
      for (long left = Long.parseLong(arguments[0]) * REQUESTS_IN_A_MEGABYTE; left > 0; left--) {
        String service = SERVICES[random.nextInt(SERVICES.length)];
        String path = "/api/v2/" + KINDS[random.nextInt(KINDS.length)] + "/" + random.nextInt(50_000);
        new Start().tell(service, path, random);
        new End().tell(service, path, random);
      }
      recording.stop();
      recording.dump(Path.of(arguments[1]));
    }
  }
}
