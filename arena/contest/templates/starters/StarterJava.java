// A starter bot. Change it, and see what it scores.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.HashMap;
import java.util.Map;
import java.util.StringTokenizer;

public class StarterJava {
    static final BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    static StringTokenizer words = new StringTokenizer("");

    // A Scanner would be too slow for the long questions about several piles.
    static String readWord() throws IOException {
        while (!words.hasMoreTokens()) {
            String line = input.readLine();
            if (line == null) System.exit(0);
            words = new StringTokenizer(line);
        }
        return words.nextToken();
    }

    static int readInt() throws IOException {
        return Integer.parseInt(readWord());
    }

    static long[] readNumbers(int count) throws IOException {
        long[] numbers = new long[count]; // piles go up to 10^15
        for (int i = 0; i < count; i++) numbers[i] = Long.parseLong(readWord());
        return numbers;
    }

    // Reads the piles, each pile's last move, and each position that a move can leave.
    static void playSeveralPiles() throws IOException {
        String game = readWord(); // such as nim, or - for the rules above on each pile
        while (true) {
            long[] piles = readNumbers(readInt());
            long[] lasts = readNumbers(piles.length);
            long[][] legal = new long[readInt()][];
            for (int i = 0; i < legal.length; i++) legal[i] = readNumbers(readInt());
            // The seat is 1 or 2, or 0 if both have the same moves. The answer may take this many milliseconds.
            int seat = readInt(), milliseconds = readInt();
            System.out.println(1); // the place of the position to leave, counted from 1
        }
    }

    public static void main(String[] args) throws IOException {
        System.out.println("arena: several piles");
        System.out.println("arena: seat and time");

        int moves = readInt();
        boolean misere = readInt() == 1;
        Map<Integer, long[]> allowed = new HashMap<>(); // by last move; 0 stands for the opening
        for (int row = 0; row <= moves; row++) allowed.put(readInt(), readNumbers(readInt()));

        for (long pile; (pile = Long.parseLong(readWord())) != -1; ) {
            int last = readInt();
            long[] legal = readNumbers(readInt());
            words = new StringTokenizer(""); // skips the seat and the time
            System.out.println(legal[legal.length - 1]);
        }
        playSeveralPiles(); // -1 says that this game has several piles
    }
}
